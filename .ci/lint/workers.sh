# shellcheck shell=bash
# The workers for other runtimes: each language's linter, and its compiler or type checker with warnings as errors.
# Node.js's is in javascript.sh.

lint_native() {
    local flags=(-std=c++17 -Wall -Wextra -Wpedantic -Werror -isystem /usr/include/botan-2)
    g++ "${flags[@]}" -fsyntax-only ./*/*.cpp
    clang-tidy --quiet --config-file="$settings/clang-tidy.yaml" ./*/*.cpp -- "${flags[@]}"
}

lint_fortran() {
    local combine
    for combine in exclusive_or ieor; do
        gfortran -std=f2018 -pedantic -Wall -Wextra -Wimplicit-interface -Werror -fsyntax-only -J "$scratch" \
            -DCOMBINE="$combine" fortran/exclusive_or.f90 fortran/additive.F90
    done
}

lint_go() {
    diff /dev/null <(gofmt -d go)
    (cd go && CGO_ENABLED=0 go vet .)
    # The worker's own module requires nothing, so the part for golang.org/x/crypto is checked in a copy.
    cp -r go "$scratch/go"
    (cd "$scratch/go" && go get "${GO_MODULES[@]}" && CGO_ENABLED=0 go vet -tags xcrypto .)
}

lint_java() {
    javac -Xlint:all -Werror -d "$scratch" java/*.java
    checkstyle -c "$settings/checkstyle.xml" java
}

lint_csharp() {
    local references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*/System*.dll)
    mcs -warn:4 -warnaserror -out:"$scratch/mono.exe" csharp/*.cs
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "$DOTNET_ROOT/dotnet" exec "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll \
        -nologo -noconfig -warn:9999 -warnaserror -define:NET -out:"$scratch/dotnet.dll" "${references[@]/#/-r:}" csharp/*.cs
}

lint_python() {
    local bin="$TOOLS/python-lint/bin"
    "$bin/ruff" check --no-cache --config "$settings/ruff.toml" python
    "$bin/ruff" format --no-cache --config "$settings/ruff.toml" --check python
    "$bin/mypy" --strict --cache-dir "$scratch" python/*.py
}

(
    settings="$PWD/.ci/lint/workers"
    scratch="$(mktemp -d)"
    trap 'rm -rf "$scratch"' EXIT
    cd crates/runtimes/workers || exit
    lint_native
    lint_fortran
    lint_go
    lint_java
    lint_csharp
    lint_python
)
