name: puzzlebench

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      # A change that renews the baseline has accepted its differences, which would fail here too.
      - run: git diff --quiet HEAD^1 HEAD -- results/baseline || echo JUDGED=--only-timing >> "$GITHUB_ENV"
      - uses: ./action
        with:
          task: gate
          name: instructions
          program: target/release/puzzlebench
          experiment: experiments/ci.toml
          arguments: --instructions --largest 1 ${{ env.JUDGED }}
      # Instructions show no cache misses.
      - uses: ./action
        if: ${{ !cancelled() }}
        with:
          task: gate
          name: time
          program: target/release/puzzlebench
          experiment: experiments/ci.toml
          arguments: --only-timing

  night:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    concurrency: puzzlebench-night
    permissions:
      contents: write
    steps:
      # The trend orders the nights by their commits.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      - uses: ./action
        with:
          task: night
          program: target/release/puzzlebench
          experiment: experiments/ci.toml

  # A night that found a regression has failed, and its trend is published too.
  pages:
    needs: night
    if: ${{ !cancelled() && needs.night.result != 'skipped' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
