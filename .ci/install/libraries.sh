# shellcheck shell=bash
# Each brings its library, and the headers against which the tests check the bindings.
debian_packages libbotan-2-dev libgcrypt20-dev libgmp-dev libmbedtls-dev libsecp256k1-dev libsodium-dev libssl-dev nettle-dev
# Later versions than Debian 12 has.
conda_environment mbedtls-3 'mbedtls=3.6'
conda_environment mbedtls-4 'mbedtls=4'
conda_environment newer 'libgcrypt>=1.11' 'libsodium>=1.0.19' 'nettle=3.10' libsecp256k1
export CIPHERGAUGE_TEST_PREFIX_MBEDTLS_3="$TOOLS/mbedtls-3" CIPHERGAUGE_TEST_PREFIX_MBEDTLS_4="$TOOLS/mbedtls-4"
export CIPHERGAUGE_TEST_PREFIX_NEWER="$TOOLS/newer"
# The other TLS stacks, of which BoringSSL and wolfSSL are measured as libraries too.
debian_packages android-libboringssl-dev libgnutls28-dev libwolfssl-dev
# The benchmark compares with `botan speed` and with Google Benchmark.
debian_packages botan libbenchmark-dev
