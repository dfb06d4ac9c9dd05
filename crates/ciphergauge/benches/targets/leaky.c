/* Functions for `leak --function`, with and without a timing leak. Each takes at least 16 bytes.
 * The secret of the comparisons is all zeros, as the fixed input is. */
#include <mbedtls/aes.h>
#include <openssl/evp.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Exported, so that the compiler cannot know it. */
uint8_t secret[16];

/* Keeps the compiler from folding the arithmetic, or from turning a branch into a conditional move. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

void early_exit(uint8_t *out, const uint8_t *in, size_t size) {
    size_t at = 0;
    (void)size;
    while (at < sizeof secret && in[at] == secret[at]) {
        at++;
        OPAQUE(at);
    }
    out[0] = at == sizeof secret;
}

/* One more multiplication, of three cycles, if a bit is set. The branch is resolved while the chain before it still
 * runs, so a misprediction adds nothing to that. */
void key_bit(uint8_t *out, const uint8_t *in, size_t size) {
    uint64_t product = size | 1;
#pragma GCC unroll 24
    for (int step = 0; step < 24; step++) {
        product *= product;
        OPAQUE(product);
    }
    if (in[0] & 1) {
        product *= product;
        OPAQUE(product);
    }
    memcpy(out, &product, sizeof product);
}

void square_and_multiply(uint8_t *out, const uint8_t *in, size_t size) {
    const uint64_t modulus = 4294967291U;
    uint64_t power = 1;
    (void)size;
    for (int bit = 0; bit < 128; bit++) {
        power = power * power % modulus;
        if (in[bit / 8] >> (bit % 8) & 1) {
            power = power * 65537 % modulus;
            OPAQUE(power);
        }
    }
    memcpy(out, &power, sizeof power);
}

void libc_memcmp(uint8_t *out, const uint8_t *in, size_t size) {
    size_t length = sizeof secret;
    (void)size;
    OPAQUE(length);
    out[0] = memcmp(in, secret, length) == 0;
}

void sound_comparison(uint8_t *out, const uint8_t *in, size_t size) {
    unsigned difference = 0;
    (void)size;
    for (size_t at = 0; at < sizeof secret; at++) {
        difference |= in[at] ^ secret[at];
        OPAQUE(difference);
    }
    out[0] = (uint8_t)((difference - 1) >> 8 & 1);
}

static const uint8_t key[16] = {0x2b, 0x7e, 0x15, 0x16, 0x28, 0xae, 0xd2, 0xa6, 0xab, 0xf7, 0x15, 0x88, 9, 0xcf, 0x4f, 0x3c};
static mbedtls_aes_context tables;
static EVP_CIPHER_CTX *instructions;

__attribute__((constructor)) static void set_keys(void) {
    mbedtls_aes_init(&tables);
    mbedtls_aes_setkey_enc(&tables, key, 128);
    instructions = EVP_CIPHER_CTX_new();
    EVP_EncryptInit_ex(instructions, EVP_aes_128_ecb(), NULL, key, NULL);
}

/* What Mbed TLS runs on a CPU without AES instructions. */
void mbedtls_tables(uint8_t *out, const uint8_t *in, size_t size) {
    (void)size;
    mbedtls_internal_aes_encrypt(&tables, in, out);
}

void openssl_aes(uint8_t *out, const uint8_t *in, size_t size) {
    int written = 0;
    (void)size;
    EVP_EncryptUpdate(instructions, out, &written, in, 16);
}
