#include "engine.h"

void multiply(const Matrix *weights, const State *in, int32_t out[WIDTH]) {
    for (int column = 0; column < WIDTH; column++) {
        int32_t sum = 0;
        for (int row = 0; row < WIDTH; row++) {
            sum += weights->at[row][column] * in->at[row];
        }
        out[column] = sum;
    }
}
