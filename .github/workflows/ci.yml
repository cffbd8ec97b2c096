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
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y just
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: just lint test

  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: sudo apt-get update && sudo apt-get install -y just
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Exact gate
        run: just bench-check --markdown verdict-exact.md --junit verdict-exact.xml
      - name: Timed gate, against the merge base
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          base=$(git merge-base "$BASE" HEAD)
          # A change that renews the baseline has accepted its differences, which would fail here too.
          if git diff --quiet "$base" HEAD -- results/baseline; then judged=(); else judged=(--only-timing); fi
          just bench-check-time "$base" "${judged[@]}" --markdown verdict-timed.md --junit verdict-timed.xml
      - name: Summary
        if: ${{ !cancelled() }}
        run: cat verdict-*.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verdicts
          path: verdict-*
