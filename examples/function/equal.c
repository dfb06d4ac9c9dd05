/* Two ways to compare 16 bytes with a secret, for `ciphergauge run --function` and `ciphergauge leak --function`.
 *
 *     cc -O2 -shared -fPIC -o equal.so equal.c
 */
#include <stddef.h>
#include <stdint.h>

/* Zeros, so that the fixed input of a leak test matches it and a random one does not. */
uint8_t secret[16];

void stops_early(uint8_t *out, const uint8_t *in, size_t size) {
    size_t at = 0;
    while (at < size && at < sizeof secret && in[at] == secret[at]) {
        at++;
    }
    out[0] = at == size || at == sizeof secret;
}

void reads_all(uint8_t *out, const uint8_t *in, size_t size) {
    uint8_t difference = 0;
    for (size_t at = 0; at < size && at < sizeof secret; at++) {
        difference |= in[at] ^ secret[at];
    }
    out[0] = difference == 0;
}
