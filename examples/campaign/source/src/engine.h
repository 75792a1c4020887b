// A tiny recurrent language model with random weights. It means nothing, but every token is really computed.
#include <stddef.h>
#include <stdint.h>

#define WIDTH 256
#define LAYERS 6

typedef struct { int8_t at[WIDTH][WIDTH]; } Matrix;
typedef struct { int16_t at[WIDTH]; } State;

void multiply(const Matrix *weights, const State *in, int32_t out[WIDTH]);

void model_load(void);
void model_read(State *state, const char *word, size_t length);
const char *model_next(State *state);
