name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: sudo apt-get update && sudo apt-get install -y just valgrind
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: just lint test test-gate
      - run: cargo clippy --no-default-features -- -D warnings

  tests-elsewhere:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      # On Windows too, this gives the tests a `python3`.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile default
      - run: cargo +1.95 clippy --all-targets -- -D warnings
      - run: cargo +1.95 test --no-fail-fast

  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
      - run: sudo apt-get update && sudo apt-get install -y just valgrind
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Exact gate
        run: just bench-check --markdown verdict-exact.md --junit verdict-exact.xml
      # A pull request is checked out merged into its target, so the first parent is all but the change.
      - name: Instruction gate and timed gate, against the first parent
        if: github.event_name == 'pull_request'
        run: |
          # A change that renews the baseline has accepted its differences, which would fail here too.
          if git diff --quiet HEAD^1 HEAD -- results/baseline; then judged=(); else judged=(--only-timing); fi
          status=0
          just bench-check-instructions HEAD^1 "${judged[@]}" \
            --markdown verdict-instructions.md --junit verdict-instructions.xml || status=$?
          # Instructions show no cache misses. Both programs are built by now.
          target/release/puzzlebench compare --builds target/{reference/,}release/puzzlebench experiments/ci.toml \
            --only-timing --markdown verdict-timed.md --junit verdict-timed.xml || status=$?
          exit $status
      - name: Summary
        if: ${{ !cancelled() }}
        run: cat verdict-*.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: verdicts
          path: verdict-*
