/* SHA-256 as a plug-in, with one uneven cost planted in it. KIND chooses which, and EVERY and WORK say how often and how
 * much. Work is a chain of dependent multiplications, so its cycles are known.
 *
 * With PLAIN_LOOP it is a program that prints the mean nanoseconds of a call on 64 varied bytes, over the
 * whole periods of the 5 ms that the neighbours disturbed least. */
#define _POSIX_C_SOURCE 200809L
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { STEADY, EVERY_CALL, PER_BYTE, STALLS, SLEEPS, SLOW_INPUTS, REMEMBERS, AGES, SLOW_PROCESSES, BACKGROUND };
enum { CALLS_PER_HAND_OVER = 64 };

#ifndef KIND
#define KIND STEADY
#define EVERY 1
#define WORK 0
#endif

static uint64_t calls;
static volatile uint64_t sink;
static int is_slow_process;
static sem_t waiting, room;

/* It starts from the digest and ends at a fence, so that none of it overlaps with the hashing. */
static void work(uint64_t product, uint64_t multiplications) {
    for (uint64_t done = 0; done < multiplications; done++) {
        product *= 0x9e3779b97f4a7c15U;
        __asm__ volatile("" : "+r"(product));
    }
    sink = product;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void hash(unsigned char *digest, const unsigned char *message, size_t length) {
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, message, length);
    SHA256_Final(digest, &state);
}

static void *work_in_the_background(void *unused) {
    while (sem_wait(&waiting) == 0) {
        work(1, (uint64_t)WORK * CALLS_PER_HAND_OVER);
        sem_post(&room);
    }
    return unused;
}

static void begin(void) {
    pthread_t thread;
    is_slow_process = (now_ns() * 0x9e3779b97f4a7c15U >> 32) % 100 < EVERY;
    if (KIND == BACKGROUND) {
        sem_init(&waiting, 0, 0);
        sem_init(&room, 0, 16);
        pthread_create(&thread, NULL, work_in_the_background, NULL);
    }
}

static void hash_or_recall(unsigned char *digest, const unsigned char *message) {
    static unsigned char last_message[64], last_digest[SHA256_DIGEST_LENGTH];
    static int has_one;
    if (!has_one || memcmp(message, last_message, sizeof last_message) != 0) {
        memcpy(last_message, message, sizeof last_message);
        hash(last_digest, message, sizeof last_message);
        has_one = 1;
    }
    memcpy(digest, last_digest, sizeof last_digest);
}

int crypto_hash(unsigned char *digest, const unsigned char *message, unsigned long long length) {
    if (calls++ == 0) {
        begin();
    }
    if (KIND == REMEMBERS && length == 64) {
        hash_or_recall(digest, message);
        return 0;
    }
    hash(digest, message, length);
    if (KIND == EVERY_CALL || (KIND == STALLS && calls % EVERY == 0) ||
        (KIND == SLOW_INPUTS && digest[0] % 2 == 0) || (KIND == AGES && calls > EVERY) ||
        (KIND == SLOW_PROCESSES && is_slow_process)) {
        work(digest[0], WORK);
    } else if (KIND == PER_BYTE) {
        work(digest[0], WORK * length / EVERY);
    } else if (KIND == SLEEPS && calls % EVERY == 0) {
        nanosleep(&(struct timespec){.tv_nsec = WORK}, NULL);
    } else if (KIND == BACKGROUND && calls % CALLS_PER_HAND_OVER == 0) {
        sem_wait(&room);
        sem_post(&waiting);
    }
    return 0;
}

#ifdef PLAIN_LOOP
int main(void) {
    static unsigned char messages[16][64], digest[SHA256_DIGEST_LENGTH];
    double least = 1e18;
    for (size_t at = 0; at < sizeof messages; at++) {
        messages[at / 64][at % 64] = (unsigned char)now_ns();
    }
    for (const uint64_t began = now_ns(); now_ns() - began < 500000000U;) {
        const uint64_t spell_began = now_ns(), calls_before = calls;
        while (now_ns() - spell_began < 5000000U) {
            for (int call = 0; call < EVERY; call++) {
                crypto_hash(digest, messages[calls % 16], 64);
            }
        }
        const double ns = (double)(now_ns() - spell_began) / (double)(calls - calls_before);
        least = ns < least ? ns : least;
    }
    printf("%f\n", least);
    return 0;
}
#endif
