# shellcheck shell=bash
test -z "$(gofmt -l crates/ciphergauge/benches/targets)"
go vet crates/ciphergauge/benches/targets/peers_test.go
go vet crates/ciphergauge/benches/targets/tls_loop.go
clang-tidy --quiet --warnings-as-errors='*' crates/ciphergauge/benches/targets/google_benchmark.cpp -- -std=c++17 -Wall -Wextra

# The plain loops, with the workers' settings. Node.js's is in javascript.sh.
(
    settings="$PWD/.ci/lint/workers"
    scratch="$(mktemp -d)"
    trap 'rm -rf "$scratch"' EXIT
    cd crates/ciphergauge/benches/targets/loops || exit
    go vet loop.go

    javac -Xlint:all -Werror -d "$scratch" Loop.java
    checkstyle -c "$settings/checkstyle.xml" Loop.java

    references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*/System*.dll)
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "$DOTNET_ROOT/dotnet" exec "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll \
        -nologo -noconfig -warn:9999 -warnaserror -out:"$scratch/loop.dll" "${references[@]/#/-r:}" Loop.cs

    bin="$TOOLS/python-lint/bin"
    "$bin/ruff" check --no-cache --config "$settings/ruff.toml" loop.py
    "$bin/ruff" format --no-cache --config "$settings/ruff.toml" --check loop.py
    "$bin/mypy" --strict --cache-dir "$scratch" loop.py
)
