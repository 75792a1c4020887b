#include <stdio.h>
#include <string.h>

#include "engine.h"

static Matrix layers[LAYERS];
static char words[WIDTH][8];

static uint32_t draw(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return *seed >> 24;
}

void model_load(void) {
    uint32_t seed = 1;
    for (int layer = 0; layer < LAYERS; layer++) {
        for (int i = 0; i < WIDTH * WIDTH; i++) {
            layers[layer].at[i / WIDTH][i % WIDTH] = (int8_t)((int)draw(&seed) - 128);
        }
    }
    for (int i = 0; i < WIDTH; i++) {
        snprintf(words[i], sizeof words[i], " %c%c%c%c", "bdfgklmn"[i & 7], "aeio"[i >> 3 & 3], "prstvwyz"[i >> 5], "aeiou"[i % 5]);
    }
}

void model_read(State *state, const char *word, size_t length) {
    uint32_t seed = 0;
    for (size_t i = 0; i < length; i++) {
        seed = seed * 31 + (unsigned char)word[i];
    }
    for (int i = 0; i < WIDTH; i++) {
        state->at[i] = (int16_t)(state->at[i] + (int)draw(&seed) - 128);
    }
    for (int layer = 0; layer < LAYERS; layer++) {
        int32_t sums[WIDTH];
        multiply(&layers[layer], state, sums);
        for (int i = 0; i < WIDTH; i++) {
            state->at[i] = (int16_t)(sums[i] % 1021);
        }
    }
}

const char *model_next(State *state) {
    int best = 0;
    for (int i = 1; i < WIDTH; i++) {
        best = state->at[i] > state->at[best] ? i : best;
    }
    model_read(state, words[best], strlen(words[best]));
    return words[best];
}
