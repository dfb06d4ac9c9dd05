/* Full TLS 1.3 handshakes of OpenSSL over a pair of BIOs, owing nothing to ciphergauge. It takes the files of an
 * authority, a certificate and a key, and prints the server's and the client's nanoseconds in the fastest of many rounds. */
#define _POSIX_C_SOURCE 200809L
#include <openssl/ssl.h>
#include <stdio.h>
#include <time.h>

enum { SERVER, CLIENT, ROUNDS = 100, HANDSHAKES = 10 };

static double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

#define TIMED(side, work) (spent[side] -= now_ns(), (void)(work), spent[side] += now_ns())

static int shake_hands(SSL_CTX *contexts[2], double spent[2]) {
    SSL *ends[2];
    BIO *pair[2];
    char byte;
    BIO_new_bio_pair(&pair[SERVER], 0, &pair[CLIENT], 0);
    for (int side = 0; side < 2; side++) {
        TIMED(side, ends[side] = SSL_new(contexts[side]));
        SSL_set_bio(ends[side], pair[side], pair[side]);
    }
    TIMED(CLIENT, (SSL_set_tlsext_host_name(ends[CLIENT], "server.test"), SSL_set1_host(ends[CLIENT], "server.test")));
    for (int flight = 0; flight < 2; flight++) {
        TIMED(CLIENT, SSL_connect(ends[CLIENT]));
        TIMED(SERVER, SSL_accept(ends[SERVER]));
    }
    TIMED(CLIENT, SSL_read(ends[CLIENT], &byte, 1));
    const int is_done = SSL_is_init_finished(ends[SERVER]) && SSL_is_init_finished(ends[CLIENT]);
    for (int side = 0; side < 2; side++) {
        TIMED(side, SSL_free(ends[side]));
    }
    return is_done;
}

int main(int count, char **files) {
    SSL_CTX *contexts[2] = {SSL_CTX_new(TLS_server_method()), SSL_CTX_new(TLS_client_method())};
    for (int side = 0; side < 2; side++) {
        SSL_CTX_set_min_proto_version(contexts[side], TLS1_3_VERSION);
        SSL_CTX_set_ciphersuites(contexts[side], "TLS_AES_128_GCM_SHA256");
        SSL_CTX_set1_groups_list(contexts[side], "X25519");
    }
    SSL_CTX_set_verify(contexts[CLIENT], SSL_VERIFY_PEER, NULL);
    if (count != 4 || !SSL_CTX_load_verify_locations(contexts[CLIENT], files[1], NULL) ||
        !SSL_CTX_use_certificate_chain_file(contexts[SERVER], files[2]) ||
        !SSL_CTX_use_PrivateKey_file(contexts[SERVER], files[3], SSL_FILETYPE_PEM)) {
        return 2;
    }
    double best[2] = {1e18, 1e18};
    for (int round = 0; round < ROUNDS; round++) {
        double spent[2] = {0, 0};
        for (int done = 0; done < HANDSHAKES; done++) {
            if (!shake_hands(contexts, spent)) {
                return 1;
            }
        }
        for (int side = 0; side < 2; side++) {
            best[side] = spent[side] < best[side] ? spent[side] : best[side];
        }
    }
    printf("%f %f\n", best[SERVER] / HANDSHAKES, best[CLIENT] / HANDSHAKES);
    return 0;
}
