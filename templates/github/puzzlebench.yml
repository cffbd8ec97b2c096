name: puzzlebench

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # The address of the folder that holds a release's archives. If empty, puzzlebench must be on the PATH.
  RELEASE: ""

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: ./.github/actions/puzzlebench
        with:
          task: gate
          release: ${{ env.RELEASE }}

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
      - uses: ./.github/actions/puzzlebench
        with:
          task: night
          release: ${{ env.RELEASE }}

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
