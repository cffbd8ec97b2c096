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
      - run: sudo apt-get update && sudo apt-get install -y just
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Exact gate
        run: just bench-check --markdown verdict-exact.md --junit verdict-exact.xml
      - name: Summary
        if: ${{ !cancelled() }}
        run: cat verdict-*.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: verdicts
          path: verdict-*
