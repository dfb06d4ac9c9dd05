# shellcheck shell=bash
# The fuzz targets, with the workspace's versions and without building libFuzzer.
cp Cargo.lock .fuzz/Cargo.lock
cargo fmt --manifest-path .fuzz/Cargo.toml --check
cargo clippy --manifest-path .fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" --no-default-features -- -D warnings
