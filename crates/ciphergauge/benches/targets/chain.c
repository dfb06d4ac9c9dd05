/* A function for `run --function` whose cost is known: three cycles for each byte of its input, on x86-64.
 * Each call continues the chain of the last, so that the CPU cannot overlap two. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void chain(uint8_t *out, const uint8_t *in, size_t size) {
    uint64_t sum = 0;
    const uint64_t step = in[0];
    memcpy(&sum, out, sizeof sum);
    for (size_t done = 0; done < size; done += 32) {
        __asm__ volatile(".rept 96; add %1, %0; .endr" : "+r"(sum) : "r"(step));
    }
    memcpy(out, &sum, sizeof sum);
}
