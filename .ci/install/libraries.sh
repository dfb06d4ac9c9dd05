# shellcheck shell=bash
# Each brings its library, and the headers against which the tests check the bindings.
debian_packages libbotan-2-dev libgcrypt20-dev libmbedtls-dev libsodium-dev libssl-dev nettle-dev
# The other TLS stacks.
debian_packages android-libboringssl-dev libgnutls28-dev libwolfssl-dev
# The benchmark compares with `botan speed` and with Google Benchmark.
debian_packages botan libbenchmark-dev
