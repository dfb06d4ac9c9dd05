# shellcheck shell=bash
# The programs through which the benchmark runs criterion and other detectors of timing leaks.
cargo fmt --manifest-path .peers/Cargo.toml --check
cargo clippy --locked --manifest-path .peers/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" -- -D warnings
