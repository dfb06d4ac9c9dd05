# shellcheck shell=bash
# The C of the examples, tests and benchmarks, and their workers in Python.
git ls-files -z '*.c' | xargs -0 cc -std=c11 -Wall -Wextra -Werror -fsyntax-only
git ls-files -z '*.c' | xargs -0 -I FILE clang-tidy --quiet --warnings-as-errors='*' \
    --checks='clang-analyzer-*,-clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling' FILE -- -std=c11
python_workers=(examples/worker/worker.py crates/ciphergauge/tests/cli/fixtures/{protocol-1-worker,invented_clock}.py)
"$TOOLS/python-lint/bin/ruff" check --no-cache examples "${python_workers[@]}"
"$TOOLS/python-lint/bin/ruff" format --no-cache --check "${python_workers[@]}"
"$TOOLS/python-lint/bin/mypy" --strict --cache-dir /dev/null "${python_workers[@]}"
planted=crates/ciphergauge/tests/cli/fixtures/planted_worker
"$TOOLS/python-lint/bin/ruff" check --no-cache "$planted"
"$TOOLS/python-lint/bin/ruff" format --no-cache --line-length 100 --check "$planted"
"$TOOLS/python-lint/bin/mypy" --strict --cache-dir /dev/null "$planted"/*.py
