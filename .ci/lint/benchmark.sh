# shellcheck shell=bash
test -z "$(gofmt -l crates/ciphergauge/benches/targets)"
go vet crates/ciphergauge/benches/targets/peers_test.go
go vet crates/ciphergauge/benches/targets/tls_loop.go
clang-tidy --quiet --warnings-as-errors='*' crates/ciphergauge/benches/targets/google_benchmark.cpp -- -std=c++17 -Wall -Wextra
