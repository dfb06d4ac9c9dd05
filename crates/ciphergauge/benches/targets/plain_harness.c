/* A second opinion on `leak`, for x86-64, which shares no code with it: plain_harness LIBRARY SYMBOL BYTES CALLS
 * Times a function on zeros and on random bytes, drops the slowest hundredth, and prints the difference of the means
 * in counter ticks, and Welch's t. */
#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <x86intrin.h>

enum { BATCH = 10000, MOST_BYTES = 64 };

static uint8_t inputs[BATCH][MOST_BYTES], classes[BATCH], in[MOST_BYTES], out[4096];
static uint64_t ticks[BATCH], in_order[BATCH];

static int by_size(const void *one, const void *other) {
    const uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

int main(int count, char **arguments) {
    void (*function)(uint8_t *, const uint8_t *, size_t) = NULL;
    void *library = count == 5 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    void *address = library ? dlsym(library, arguments[2]) : NULL;
    if (!address || strtoul(arguments[3], NULL, 10) > MOST_BYTES) {
        return 2;
    }
    memcpy(&function, &address, sizeof function);
    const size_t bytes = strtoul(arguments[3], NULL, 10);
    double calls[2] = {0}, sums[2] = {0}, squares[2] = {0};
    for (long left = strtol(arguments[4], NULL, 10); left > 0; left -= BATCH) {
        if (getrandom(inputs, sizeof inputs, 0) < 0 || getrandom(classes, sizeof classes, 0) < 0) {
            return 2;
        }
        for (int call = 0; call < BATCH; call++) {
            if ((classes[call] &= 1) == 0) {
                memset(inputs[call], 0, MOST_BYTES);
            }
        }
        for (int call = 0; call < BATCH; call++) {
            unsigned core = 0;
            memcpy(in, inputs[call], MOST_BYTES);
            _mm_mfence();
            const uint64_t began = __rdtscp(&core);
            _mm_lfence();
            function(out, in, bytes);
            ticks[call] = __rdtscp(&core) - began;
            _mm_lfence();
        }
        qsort(memcpy(in_order, ticks, sizeof ticks), BATCH, sizeof *ticks, by_size);
        for (int call = 0; call < BATCH; call++) {
            if (ticks[call] <= in_order[BATCH - BATCH / 100]) {
                const double above_median = (double)ticks[call] - (double)in_order[BATCH / 2];
                calls[classes[call]] += 1;
                sums[classes[call]] += above_median;
                squares[classes[call]] += above_median * above_median;
            }
        }
    }
    double means[2], variance = 0;
    for (int side = 0; side < 2; side++) {
        means[side] = sums[side] / calls[side];
        variance += (squares[side] / calls[side] - means[side] * means[side]) / calls[side];
    }
    printf("%.4f %.2f\n", means[1] - means[0], (means[1] - means[0]) / sqrt(variance));
    return 0;
}
