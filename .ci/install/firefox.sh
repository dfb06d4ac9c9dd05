# shellcheck shell=bash
# One test goes through the web page in Firefox, which geckodriver steers.
debian_packages firefox-esr
conda_environment geckodriver geckodriver
export CIPHERGAUGE_TEST_GECKODRIVER="$TOOLS/geckodriver/bin/geckodriver"
