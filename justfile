# Further arguments go to the program, as in `just bench-all --time-scale 0.1`.
# On Windows, use Git Bash, or the plain commands in docs/systems.md.

set positional-arguments

puzzlebench := "cargo run --quiet --release --"
python_sources := "action benches examples/python python/puzzlebench templates/project"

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

# Refine the settings of Brickoku's annealing on blocks with holes
tune-dense *arguments:
    mkdir -p target/dense-tuning-puzzles
    for bricks in 100 144 172; do \
        {{ puzzlebench }} brickoku generate --seed 8000$bricks --family holed --bricks $bricks --count 40 \
            --numbers-only > target/dense-tuning-puzzles/$bricks-bricks.txt || exit; \
    done
    {{ puzzlebench }} tune experiments/tune-dense.toml --out results/tune-dense "$@"

# Brickoku's default solver beside OR-Tools CP-SAT, which this installs (needs Python 3.10 or later)
bench-cp-sat *arguments:
    python3 -m venv target/cp-sat
    target/cp-sat/bin/pip install --quiet ortools==9.15.6755
    {{ puzzlebench }} run experiments/cp-sat.toml "$@"

# A Python heuristic in `astar` beside the same one in a plain Python A* (needs Linux)
bench-python:
    cargo build --quiet --release
    PYTHONPATH=python python3 benches/python_astar.py target/release/puzzlebench

# The figures of docs/performance.md on the built-in puzzles, in about half an hour (needs Linux)
bench-figures: && bench-python bench-cp-sat
    cargo build --quiet --release
    python3 -m benches.figures target/release/puzzlebench
    cargo test --quiet --lib -- --nocapture replication regression::tests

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
    {{ puzzlebench }} compare --against "$@"

# The instruction gate: this tree against a git revision, on each solver's largest run (needs Valgrind)
bench-check-instructions ref *arguments:
    {{ puzzlebench }} compare --instructions --largest 1 --against "$@"

# Find the first commit after `good` that fails the gate against it
bench-bisect good bad *arguments:
    {{ puzzlebench }} bisect "$@"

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

# The instruction gate, `--against`, `bisect` and the GitHub action (needs Valgrind, git and python3)
test-gate:
    cargo build --example sokobond_heuristic
    cargo test --test gate_tools

# The wheel in a new virtual environment, and the tests of the Python package. Arguments go to pytest
test-wheel *arguments:
    .ci/try-wheel "$@"

# The tests as Windows programs under Wine, on Debian or Ubuntu
test-windows *arguments:
    .ci/cargo-for windows test --no-fail-fast "$@"

# The answers of an ARM build under QEMU against this machine's, on Debian or Ubuntu
test-arm:
    .ci/cargo-for arm build --no-default-features --target-dir target
    .ci/compare-arm "{{ puzzlebench }}" \
        "qemu-aarch64 -L /usr/aarch64-linux-gnu target/aarch64-unknown-linux-gnu/debug/puzzlebench"

# Clippy for Windows, for macOS on Apple silicon, and without the default features. Add --all-targets for the tests
lint-elsewhere *arguments:
    .ci/cargo-for windows clippy --target-dir target/elsewhere "$@" -- -D warnings
    .ci/cargo-for macos clippy --target-dir target/elsewhere "$@" -- -D warnings
    cargo clippy --no-default-features -- -D warnings

# Formatting and clippy
lint:
    cargo fmt --check
    cargo clippy --all-targets -- -D warnings
    cargo clippy --test slurm --test documents --test gate_tools -- -D warnings

# The Python code and the workflows (needs ruff, actionlint, and mypy with numpy, pandas-stubs and pillow)
lint-scripts:
    ruff check --no-cache {{ python_sources }} python/tests $(find src -name '*.py')
    ruff format --no-cache --check {{ python_sources }} python/tests $(find src -name '*.py')
    mypy --strict {{ python_sources }}
    for script in $(find src -name '*.py'); do mypy --strict "$script" || exit; done
    actionlint .github/workflows/*.yml templates/github/*.yml

# Exit status 1 means invalid or crashed rows, which `compare` is about to name.
_run-ci:
    rm -rf target/gate
    {{ puzzlebench }} run experiments/ci.toml --out target/gate >/dev/null || test $? = 1
