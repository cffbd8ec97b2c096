# Further arguments go to the program, as in `just bench-all --time-scale 0.1`.

set positional-arguments

puzzlebench := "cargo run --quiet --release --"

# List the recipes
default:
    @just --list --unsorted

# The overnight batch: at most 8 hours on two cores. After an interruption, the same command goes on
bench-all *arguments:
    {{ puzzlebench }} run experiments/all.toml "$@"

# Every solver on easy instances
bench-quick *arguments:
    {{ puzzlebench }} run experiments/quick.toml "$@"

# Fit the weights of Brickoku's solvers from scratch. After an interruption, the same command goes on
tune-brickoku *arguments:
    mkdir -p target/tuning-puzzles
    for bricks in 30 40 50 60; do \
        {{ puzzlebench }} brickoku generate --seed 7000$bricks --bricks $bricks --count 200 --numbers-only \
            > target/tuning-puzzles/$bricks-bricks.txt || exit; \
    done
    {{ puzzlebench }} tune experiments/tune-brickoku.toml --out results/tune-brickoku "$@"

# Criterion benchmarks of the inner loops
bench-micro *arguments:
    cargo bench --bench hot_loops -- "$@"

# The exact gate: `ci` against results/baseline
bench-check *arguments: _run-ci
    {{ puzzlebench }} compare results/baseline target/gate "$@"

# Make the present results of `ci` the baseline. Explain each regression it lists in the commit
bench-accept: _run-ci
    -{{ puzzlebench }} compare results/baseline target/gate
    mkdir -p results/baseline
    cp target/gate/runs.csv results/baseline/runs.csv

# The timed gate: this tree against a git revision, run in turn
bench-check-time ref *arguments:
    #!/usr/bin/env bash
    set -euo pipefail
    rm -rf target/reference/source
    mkdir -p target/reference/source
    git archive "$1" | tar --extract --touch --directory target/reference/source
    cargo build --release --manifest-path target/reference/source/Cargo.toml --target-dir target/reference
    cargo build --release --target-dir target
    target/release/puzzlebench compare --builds target/{reference/,}release/puzzlebench experiments/ci.toml "${@:2}"

# The tests that need only Rust and python3
test:
    cargo test

# The cluster test, on a throwaway Slurm (needs root, slurm-wlm and munge)
test-slurm:
    cargo test --test slurm --no-run
    bash .ci/with-slurm cargo test --offline --test slurm

# The page in Chromium and the tables in pdfLaTeX
test-report:
    cargo test --test documents

# Formatting and clippy
lint:
    cargo fmt --check
    cargo clippy --all-targets -- -D warnings
    cargo clippy --test slurm --test documents -- -D warnings

# Exit status 1 means invalid or crashed rows, which `compare` is about to name.
_run-ci:
    rm -rf target/gate
    {{ puzzlebench }} run experiments/ci.toml --out target/gate >/dev/null || test $? = 1
