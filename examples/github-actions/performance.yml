# Builds the base and the head of a pull request on one runner, times them side by side, and fails on a slowdown.
# Copy it to .github/workflows/, change the three values under `env`, and set the repository variable
# CIPHERGAUGE_REPOSITORY to the git address from which you install ciphergauge.
name: Performance

on: pull_request

permissions:
  contents: read

env:
  BUILD: make
  # What BUILD makes: --library, --function or --worker, as for `ciphergauge run`, or --bench TARGET.
  SUBJECT: --function=mix/c=build/libmix.so:mix
  LIMIT: 3%

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # This is the pull request merged into its base, which is its first parent.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - name: Install ciphergauge
        env:
          SOURCE: ${{ vars.CIPHERGAUGE_REPOSITORY }}
        run: |
          cargo install --locked --git "$SOURCE"

      - name: Compare the head with the base
        run: |
          ciphergauge history --revisions HEAD^1..HEAD --build "$BUILD" "$SUBJECT" \
            --fail-if-slower "$LIMIT" --format markdown >>"$GITHUB_STEP_SUMMARY"
