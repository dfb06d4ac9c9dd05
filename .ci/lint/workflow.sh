# shellcheck shell=bash
"$TOOLS/actionlint/bin/actionlint" examples/github-actions/*.yml
