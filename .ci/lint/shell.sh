# shellcheck shell=bash
git ls-files -z .ci/{lean,platforms,run,shipping} '*.sh' | xargs -0 shellcheck --external-sources
