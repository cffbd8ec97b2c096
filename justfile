# Further arguments go to the program, as in `just bench-all --time-scale 0.1`.
# On Windows, use Git Bash, or the plain commands in docs/systems.md.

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

# The instruction gate: this tree against a git revision, on each solver's largest run (needs Valgrind)
bench-check-instructions ref *arguments:
    ref=$1; shift; {{ quote(just_executable()) }} bench-check-time "$ref" --instructions --largest 1 "$@"

# Find the first commit after `good` that fails the gate against it. Further arguments go to `compare --builds`
bench-bisect good bad *arguments:
    #!/usr/bin/env bash
    set -euo pipefail
    stop() { echo "error: $1" >&2; exit "${2:-2}"; }
    good=$(git rev-parse --verify --quiet "$1^{commit}") || stop "$1 is no commit"
    bad=$(git rev-parse --verify --quiet "$2^{commit}") || stop "$2 is no commit"
    git merge-base --is-ancestor "$good" "$bad" || stop "$1 is no ancestor of $2"
    export here=$PWD work=$PWD/target/bisect
    export source=$work/source/$(git rev-parse --show-prefix)
    repository=$(git rev-parse --git-common-dir)
    # The search has a clone to itself, and no variable may lead git back to this checkout.
    unset $(git rev-parse --local-env-vars)
    rm -rf "$work/source" "$work/verdicts"
    mkdir -p "$work/verdicts"
    git clone --quiet --shared --no-checkout "$repository" "$work/source"
    in_clone() { git -C "$work/source" "$@"; }
    build() {
        (cd "$source" && cargo build --release --target-dir "$work/build") &&
            cp "$work/build/release/puzzlebench" "$work/$1"
    }
    # As `git bisect run` wants it: 0 is good, 1 bad, 125 cannot be told, and 255 ends the search.
    judge() {
        local commit status=0
        commit=$(in_clone rev-parse HEAD)
        build new || { echo "$commit does not build" >&2; return 125; }
        cd "$here"
        {{ puzzlebench }} compare --builds "$work/old" "$work/new" "$@" >"$work/verdicts/$commit" || status=$?
        tail -n 1 "$work/verdicts/$commit" >&2
        case $status in 0 | 1) return $status ;; 2) return 125 ;; *) return 255 ;; esac
    }
    { declare -f in_clone build judge; echo 'judge "$@"'; } >"$work/step"
    in_clone checkout --quiet --detach "$good"
    build old || stop "$1 does not build"
    in_clone checkout --quiet --force --detach "$bad"
    status=0
    judge "${@:3}" || status=$?
    [ $status != 0 ] || stop "$2 passes the gate, so there is nothing to find" 1
    [ $status = 1 ] || stop "$2 cannot be judged"
    if [ "$(in_clone rev-list --count "$good..$bad")" -gt 1 ]; then
        in_clone bisect start "$bad" "$good" >&2
        in_clone bisect run bash "$work/step" "${@:3}" >&2 ||
            stop "no single commit could be named; see above"
        bad=$(in_clone rev-parse refs/bisect/bad)
    fi
    cat "$work/verdicts/$bad"
    in_clone --no-pager log -1 --format='The first commit that fails the gate: %H %s' "$bad"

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

# The instruction gate and bench-bisect (needs Valgrind and git)
test-gate:
    cargo test --test gate_tools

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

# Exit status 1 means invalid or crashed rows, which `compare` is about to name.
_run-ci:
    rm -rf target/gate
    {{ puzzlebench }} run experiments/ci.toml --out target/gate >/dev/null || test $? = 1
