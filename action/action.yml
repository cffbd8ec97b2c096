name: puzzlebench
description: Gates a pull request, comments on it, or runs a night and builds its trend.

inputs:
  task:
    description: gate, comment or night.
    required: true
  experiment:
    description: The experiment's file.
    default: experiment.toml
  arguments:
    description: Further flags for `compare` or `run`, quoted as in a shell.
    default: ""
  release:
    description: The address of the folder that holds a release's archives. Without it, `program` is used.
    default: ""
  sha256:
    description: The archive's checksum. Without it, the one in the release's SHA256SUMS is used.
    default: ""
  program:
    description: A program that is already installed or built.
    default: puzzlebench
  name:
    description: Tells the verdicts apart where a workflow has several gates.
    default: gate
  branch:
    description: The branch that stores the nights.
    default: puzzlebench-nights
  token:
    description: The token with which `comment` reads the verdict and writes the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # A gate that ended early left no verdict, and the comment then says so.
    - if: inputs.task == 'comment'
      continue-on-error: true
      uses: actions/download-artifact@v8
      with:
        pattern: puzzlebench-verdict-*
        merge-multiple: true
        path: ${{ runner.temp }}/puzzlebench/verdicts
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}

    - shell: bash
      run: python3 -I "$GITHUB_ACTION_PATH/action.py"
      env:
        INPUT_TASK: ${{ inputs.task }}
        INPUT_EXPERIMENT: ${{ inputs.experiment }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_PROGRAM: ${{ inputs.program }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_TOKEN: ${{ inputs.task == 'comment' && inputs.token || '' }}

    - if: ${{ !cancelled() && inputs.task == 'gate' }}
      uses: actions/upload-artifact@v7
      with:
        name: puzzlebench-verdict-${{ inputs.name }}
        path: ${{ runner.temp }}/puzzlebench/verdicts/${{ inputs.name }}.*
        overwrite: true

    - if: ${{ !cancelled() && inputs.task == 'night' }}
      uses: actions/upload-pages-artifact@v4
      with:
        path: ${{ runner.temp }}/puzzlebench/site
