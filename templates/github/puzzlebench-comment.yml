# The gate runs a pull request's code, so its token cannot write. This workflow can, and runs none of that code.
name: puzzlebench comment

on:
  workflow_run:
    workflows: [puzzlebench]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-24.04
    concurrency: comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
    steps:
      # This is the default branch, and not the pull request.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/puzzlebench
        with:
          task: comment
