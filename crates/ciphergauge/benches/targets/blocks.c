/* A function for `--function` whose cost is in proportion to BLOCKS, and whose output is not: it runs ChaCha's rounds on
 * the first 64 bytes that many times over. Like real ciphers, it keeps the core's units busy and so feels its neighbours. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef BLOCKS
#define BLOCKS 500
#endif

#define MIX(a, b, d, by) x[a] += x[b], x[d] ^= x[a], x[d] = x[d] << (by) | x[d] >> (32 - (by))
#define QUARTER(a, b, c, d) MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7)

void blocks(uint8_t *out, const uint8_t *in, size_t size) {
    for (int block = 0; block < BLOCKS && size >= 64; block++) {
        uint32_t x[16];
        memcpy(x, in, sizeof x);
        for (int round = 0; round < 10; round++) {
            QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
            QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
        }
        memcpy(out, x, sizeof x);
        __asm__ volatile("" ::: "memory");
    }
}
