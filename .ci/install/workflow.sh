# shellcheck shell=bash
# `history` drives git, and the example workflow builds with make.
debian_packages git make
conda_environment actionlint actionlint
