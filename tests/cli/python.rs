//! Heuristics that are Python files. `python/tests` has those that need NumPy or the wheel.

use serde_json::{Value, json};

use crate::support::*;

const LEVEL: &str = "xxxxxxx\nx-----x\nx-H-x-x\nx---o-x\nx-h---x\nxxxxxxx\n";
const SCATTER: &str = "
def estimate(state, weight=1.0):
    me = state.controlled
    return weight * sum(abs(a.row - me.row) + abs(a.column - me.column)
                        for a in state.atoms if a.free_electrons)
";

fn sandbox_with(heuristic: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/water.txt", LEVEL);
    sandbox.write("mine.py", heuristic);
    sandbox
}

fn suite(sandbox: &Sandbox, lines: &str) {
    let head = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'";
    sandbox.write("e.toml", format!("[report]\ndefaults = false\n{head}\n{lines}\n"));
}

fn solve(sandbox: &Sandbox, flags: &str, status: i32) -> Value {
    let line = format!("sokobond solve levels/water.txt --json {flags}");
    serde_json::from_str(&sandbox.run(&line, status).stdout).unwrap()
}

fn column(sandbox: &Sandbox, name: &str) -> Vec<String> {
    sandbox.table("out/runs.csv").iter().map(|row| row[name].clone()).collect()
}

#[test]
fn every_search_does_the_same_work_with_a_twin_of_a_rust_heuristic() {
    let sandbox = sandbox_with(SCATTER);
    sandbox.write("levels/more.txt", "xxxxxxxx\nxH---h-x\nx--x---x\nx-n--e-x\nx----h-x\nxxxxxxxx");
    let searches =
        "['greedy', 'astar', 'weighted-astar', 'idastar', 'beam', 'batch-astar', 'niche-search']";
    let lists =
        "params = { ties = ['fifo', 'estimate'], table = [true, false] }\nlimits.nodes = 3000";
    suite(
        &sandbox,
        &format!("algorithms = {searches}\nheuristics = ['scatter', 'mine.py']\n{lists}"),
    );
    let program = example("custom_heuristic");
    expect(sandbox.command_of(&program, "run e.toml --out out").output().unwrap(), 0);
    let work = |heuristic: &str| {
        let rows =
            sandbox.table("out/runs.csv").into_iter().filter(|it| it["heuristic"] == heuristic);
        let columns =
            ["algorithm", "status", "cost", "expanded", "generated", "evaluations", "reopened"];
        Vec::from_iter(rows.map(|row| columns.map(|name| row[name].clone())))
    };
    assert_eq!(work("mine").len(), 22);
    assert_eq!(work("mine"), work("scatter"));
}

/// A heuristic with the textbook's A*, for an empty room with the other atom in its far corner.
const OWN_SEARCH: &str = r#"
import heapq, itertools, json, math

def value(row, column):
    return math.sin(13 * row * row + 4 * column) * 6.5

def estimate(state):
    return value(state.controlled.row, state.controlled.column)

def search():
    order, best, expanded, closed, reopened = itertools.count(), {(1, 1): 0}, 0, set(), 0
    queue, highest, before = [(value(1, 1), next(order), (1, 1))], -math.inf, 0
    while True:
        total, _, (row, column) = heapq.heappop(queue)
        if (row, column) in closed:
            continue
        closed.add((row, column))
        if total > highest:
            highest, before = total, expanded
        if (row, column) in ((5, 6), (6, 5)):
            return [best[row, column], expanded, reopened, before]
        expanded += 1
        for cell in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
            depth = best[row, column] + 1
            if 1 <= min(cell) and max(cell) <= 6 and depth < best.get(cell, math.inf):
                reopened += cell in closed
                closed.discard(cell)
                best[cell] = depth
                heapq.heappush(queue, (depth + value(*cell), next(order), cell))

if __name__ == "__main__":
    print(json.dumps(search()))
"#;

#[test]
fn fractions_and_negative_values_order_states_as_in_a_plain_python_search() {
    let sandbox = sandbox_with(OWN_SEARCH);
    let room = [
        "xxxxxxxx", "xH-----x", "x------x", "x------x", "x------x", "x------x", "x-----hx",
        "xxxxxxxx",
    ];
    sandbox.write("levels/water.txt", room.join("\n"));
    let python = if cfg!(windows) { "python" } else { "python3" };
    let plain = expect(sandbox.command_of(python.as_ref(), "mine.py").output().unwrap(), 0).stdout;
    let ours = solve(&sandbox, "--algorithm astar --heuristic mine.py", 0);
    let counted = |name: &str| &ours["counters"][name];
    let ours = json!([
        ours["cost"],
        ours["expanded"],
        counted("reopened"),
        counted("expanded_before_last_layer")
    ]);
    assert_eq!(ours, serde_json::from_str::<Value>(&plain).unwrap());
    assert!(ours[2].as_u64() > Some(0));
}

#[test]
fn a_state_has_what_the_plain_rules_show() {
    let check = "
from puzzlebench.sokobond import State
levels = set()
def estimate(state: State) -> float:
    levels.add(id(state.level))
    assert len(levels) == 1 and list(state.atoms) == sorted(state.atoms)
    for atom in state.atoms:
        used = sum(order for *ends, order in state.bonds if atom in ends)
        assert used + atom.free_electrons == ['He', 'H', 'O', 'N', 'C'].index(atom.element)
        assert (atom.row, atom.column) in state.level.floor
    assert all(first.molecule == second.molecule for first, second, _ in state.bonds)
    if state.won:
        open('won.txt', 'w').write(str(state) + str(dict(state.level.modifiers)))
    return 0
";
    let sandbox = sandbox_with(check);
    sandbox.write(
        "levels/water.txt",
        "v2\nx x x x x\n\nx O - o x\n     +\nx - - e x\n\nx - - - x\n\nx x x x x",
    );
    let answer = solve(&sandbox, "--algorithm astar --heuristic mine.py", 0);
    sandbox.write("again.txt", sandbox.read("won.txt").split('{').next().unwrap());
    assert_contains(&sandbox.read("won.txt"), "{(1, 2): 'doubler'}");
    let shown = |line: &str| serde_json::from_str::<Value>(&sandbox.run(line, 0).stdout).unwrap();
    let moves = answer["solution"].as_str().unwrap();
    let played = shown(&format!("sokobond show --json levels/water.txt {moves}"));
    assert_eq!((&played["won"], &played["bonds"][0][2]), (&json!(true), &json!(2)));
    // Which won state was rated last is not fixed, but it is one.
    assert_eq!(shown("sokobond show --json again.txt")["won"], true);
}

#[test]
fn keyword_defaults_are_typed_settings() {
    let sandbox = sandbox_with(
        "def estimate(state, steps=1, share: float = 1, on=False, mode='a', table=None):\n    \
         print('given', repr([steps, share, on, mode, table]))\n    return 0",
    );
    let flags =
        "--heuristic mine.py --param steps=3 --param share=0.5 --param on=true --param mode=b";
    let run = sandbox.run(&format!("sokobond solve levels/water.txt --json {flags}"), 0);
    assert_contains(&run.stderr, "given [3, 0.5, True, 'b', None]");
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["heuristic"], "mine");
    for wrong in ["steps=1.5", "on=2", "share=x", "table=1"] {
        sandbox.run(
            &format!("sokobond solve levels/water.txt --heuristic mine.py --param {wrong}"),
            2,
        );
    }
}

#[test]
fn a_file_that_cannot_be_used_is_refused_before_the_batch_starts() {
    for (text, cause) in [
        ("def estimate(state):\n    return (1 +\n", "line 2"),
        ("import nothing_of_this_name", "nothing_of_this_name"),
        ("def other(state): return 0", "mine.py:other"),
        ("def estimate(state, more): return 0", "more"),
        ("import sys\nsys.exit(3)", "line 2"),
        ("import os\nos._exit(3)", "3"),
    ] {
        let sandbox = sandbox_with(text);
        suite(&sandbox, "algorithms = ['astar']\nheuristics = ['mine.py']");
        assert_contains(&sandbox.run("run e.toml --out out", 2).stderr, cause);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_failure_ends_its_run_with_the_place_and_the_board() {
    let sandbox = sandbox_with(
        "def raises(state):\n    return 1 / (state.controlled.row != 1)\n\
         def none(state): pass\ndef nan(state): return float('nan')\n\
         def leaves(state):\n    import os\n    os._exit(7)\n\
         def reads(state): return len(input())",
    );
    let names = ["raises", "none", "nan", "leaves", "reads"].map(|name| format!("mine.py:{name}"));
    suite(&sandbox, &format!("algorithms = ['astar']\nheuristics = {names:?}"));
    sandbox.run("run e.toml --out out", 1);
    assert_eq!(column(&sandbox, "status"), ["crashed"; 5]);
    let causes = ["mine.py, line 2: ZeroDivisionError", "None", "NaN", "7", "EOFError"];
    let details = column(&sandbox, "detail");
    details.iter().zip(causes).for_each(|(detail, cause)| assert_contains(detail, cause));
    assert_contains(&details[0], "x - H - - - x");
    let analysed = sandbox.run("sokobond analyse levels/water.txt --heuristic mine.py:raises", 1);
    assert_contains(&analysed.stdout, "line 2");
}

#[test]
fn a_hang_or_a_memory_hog_gets_its_limit() {
    let sandbox = sandbox_with(
        "import time\ndef hangs(state): time.sleep(600)\n\
         def hog(state):\n    held = [b'x' * (10 << 20) for _ in range(40)]\n    time.sleep(600)",
    );
    let limits = "limits = { time = '3s', memory = '200MiB' }";
    suite(
        &sandbox,
        &format!("algorithms = ['astar']\nheuristics = ['mine.py:hangs', 'mine.py:hog']\n{limits}"),
    );
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(column(&sandbox, "status"), ["time-limit", "memory-limit"]);
    assert_eq!(
        solve(&sandbox, "--heuristic mine.py:hangs --time-limit 300ms", 1)["status"],
        "time-limit"
    );
    assert_eq!(
        solve(&sandbox, "--heuristic mine.py:hog --memory-limit 200MiB", 1)["status"],
        "memory-limit"
    );
}

#[test]
fn dead_ends_are_dropped_and_what_rests_on_them_is_no_proof() {
    let sandbox = sandbox_with(
        "import math\ndef estimate(state): return 0 if (state.controlled.row, state.controlled.column) == (2, 2) else math.inf\n\
         def at_the_goal(state): return math.inf if state.won else 0",
    );
    for search in [
        "greedy",
        "astar",
        "idastar",
        "idastar --param table=false",
        "beam",
        "batch-astar",
        "niche-search",
    ] {
        let lost = solve(&sandbox, &format!("--algorithm {search} --heuristic mine.py"), 1);
        assert_eq!(
            (&lost["status"], &lost["unconfirmed"]),
            (&json!("unsolvable"), &json!(true)),
            "{search}"
        );
        assert!(lost["counters"]["dead_ends"].as_u64() > Some(0), "{search}");
    }
    solve(&sandbox, "--algorithm astar --heuristic mine.py:at_the_goal", 0);
    suite(&sandbox, "algorithms = ['astar']\nheuristics = ['mine.py']");
    sandbox.run("run e.toml --out out", 0);
    assert_eq!(sandbox.table("out/summary.csv")[0]["puzzles_solved"], "0");
    sandbox.run("run e.toml --out out --extend --algorithm bfs", 1);
    assert_eq!(column(&sandbox, "status"), ["invalid", "solved"]);
    let analysed = sandbox.run("sokobond analyse levels/water.txt --heuristic mine.py --json", 0);
    let analysed: Value = serde_json::from_str(&analysed.stdout).unwrap();
    assert!(analysed["heuristics"][0]["false_dead_ends"].as_u64() > Some(0));
}

#[test]
fn a_false_claim_of_admissibility_gives_no_shortest_length() {
    let sandbox = sandbox_with(
        "def estimate(state): return 50 * (state.controlled.row == 1)\nestimate.admissible = True",
    );
    sandbox.write("levels/water.txt", "xxxxxxx\nxH---hx\nx-----x\nxxxxxxx");
    let claimed = solve(&sandbox, "--algorithm astar --heuristic mine.py", 0);
    assert_eq!((&claimed["cost"], &claimed["unconfirmed"]), (&json!(5), &json!(true)));
    suite(&sandbox, "algorithms = ['astar']\nheuristics = ['mine.py']");
    sandbox.run("run e.toml --out out", 1);
    assert_eq!([column(&sandbox, "status"), column(&sandbox, "shortest")], [["invalid"], ["3"]]);
}

#[test]
fn an_edit_of_what_it_loads_has_only_its_runs_done_again() {
    let sandbox = sandbox_with(
        "factor = int(open('factor.txt').read())\n\
         def estimate(state):\n    from parts.far import far\n    return factor * far(state)",
    );
    sandbox.write("factor.txt", "1");
    sandbox.write("parts/far.py", "def far(state): return 0 * state.controlled.row");
    sandbox.write("plot.py", "");
    suite(&sandbox, "algorithms = ['astar']\nheuristics = ['zero', 'mine.py']");
    sandbox.run("run e.toml --out out", 0);
    let mut journal = sandbox.read("out/journal.jsonl");
    let edits = [
        ("plot.py", "print()", 0),
        ("parts/far.py", "def far(state): return 9 * state.controlled.row", 1),
        ("factor.txt", "0", 1),
    ];
    for (file, text, redone) in edits {
        let before = column(&sandbox, "expanded");
        sandbox.write(file, text);
        sandbox.run("run e.toml --out out", 2 * redone);
        sandbox.run("run e.toml --out out --extend", 0);
        let now = sandbox.read("out/journal.jsonl");
        assert_eq!(now.strip_prefix(&journal).unwrap().lines().count(), redone as usize);
        assert_eq!(column(&sandbox, "expanded") != before, redone == 1);
        journal = now;
    }
    let copies = Vec::from_iter(sandbox.path("out/source").read_dir().unwrap().flatten());
    assert_eq!(copies.iter().filter(|it| it.path().join("parts/far.py").exists()).count(), 3);
    sandbox.write("mine.py", "broken(");
    sandbox.run("run out/manifest.json --out again", 0);
    assert_eq!(sandbox.steady_rows("again"), sandbox.steady_rows("out"));
}

#[test]
fn data_that_the_function_reads_is_watched_or_refused() {
    for (reads, listed, is_known) in [
        ("'w.txt'", "", true),
        ("f'{NAME}.txt'", "", false),
        ("f'{NAME}.txt'", "estimate.data = ['w.*']", true),
    ] {
        let sandbox = sandbox_with(&format!(
            "NAME = 'w'\ndef estimate(state): return int(open({reads}).read())\n{listed}"
        ));
        sandbox.write("w.txt", "0");
        suite(&sandbox, "algorithms = ['astar']\nheuristics = ['mine.py']");
        sandbox.run("run e.toml --out out", if is_known { 0 } else { 1 });
        sandbox.write("w.txt", "5");
        sandbox.run("run e.toml --out out", if is_known { 2 } else { 1 });
    }
}

#[test]
fn a_script_that_runs_out_of_time_is_not_called_worse_and_changes_no_other_score() {
    let sandbox = sandbox_with("import time\ndef estimate(state): time.sleep(600)");
    (0..7)
        .for_each(|n| sandbox.write(&format!("levels/{n}.txt"), format!("H--{}h", "-".repeat(n))));
    let limits = "limits = { time = '300ms', nodes = 5000 }";
    suite(&sandbox, &format!("algorithms = ['astar']\nheuristics = ['zero', 'mine.py']\n{limits}"));
    sandbox.run("run e.toml --out out", 0);
    let summary = sandbox.table("out/summary.csv");
    assert!(summary[0]["score"].parse::<f64>().unwrap() < 100.0);
    assert_eq!((&*summary[1]["among_best"], &*summary[1]["par2_seconds"]), ("true", ""));
}

#[test]
fn the_report_ranks_a_script_by_nodes_however_slow_it_is() {
    let sandbox = sandbox_with("import time\ntime.sleep(0.15)\ndef estimate(state): return 0");
    suite(&sandbox, "algorithms = ['astar']\nheuristics = ['zero', 'mine.py']");
    sandbox.run("run e.toml --out out", 0);
    let summary = sandbox.table("out/summary.csv");
    assert!(summary.iter().all(|row| row["rank"] == "1" && row["geomean_seconds"].is_empty()));
    assert!(column(&sandbox, "seconds").iter().all(|seconds| !seconds.is_empty()));
}

#[test]
fn a_file_finds_its_puzzle_and_keeps_apart_from_a_built_in_name() {
    let sandbox = sandbox_with(SCATTER);
    sandbox.write(
        "open-joins.py",
        "def estimate(state):\n    assert sum(state.copies_left) == state.bricks_left\n    \
        return state.bricks_left + sum(sum(brick.open_joins) for brick in state.placed)",
    );
    sandbox.write("bricks.txt", "122 2769 2769 2809 3369 3369 3449 4009 4049 6016");
    suite(
        &sandbox,
        "algorithms = ['greedy']\n[[suite]]\ndomain = 'brickoku'\ncorpus = 'bricks.txt'\nalgorithms = ['greedy']",
    );
    sandbox.run(
        "run e.toml --out out --heuristic open-joins --heuristic open-joins.py --heuristic mine.py",
        0,
    );
    assert_eq!(column(&sandbox, "heuristic"), ["mine", "open-joins", "open-joins.py"]);
    assert_eq!(column(&sandbox, "generated")[1], column(&sandbox, "generated")[2]);
}

#[test]
fn a_setting_of_a_script_can_be_tuned() {
    let sandbox = sandbox_with(SCATTER);
    (0..4).for_each(|n| {
        sandbox.write(
            &format!("levels/{n}.txt"),
            format!("-----{0}\nH---{0}h\n-----{0}", "-".repeat(n)),
        )
    });
    let tune =
        "[tune]\nminimise = 'expanded'\nruns = 60\nparams.weight = { from = 0, to = 3, start = 0 }";
    suite(
        &sandbox,
        &format!("algorithms = ['astar']\nheuristics = ['mine.py']\nlimits.nodes = 5000\n{tune}"),
    );
    assert_contains(&sandbox.run("tune e.toml --out out", 0).stdout, "weight");
}

#[cfg(target_os = "linux")]
#[test]
fn any_program_can_follow_the_protocol() {
    let sandbox = sandbox_with("");
    let program = r#"
import json, struct, sys
def receive(): return sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(8), "little"))
def send(reply):
    sys.stdout.buffer.write(struct.pack("<Q", len(reply) + 1) + reply + b"\0")
    sys.stdout.flush()
print("a banner\npuzzlebench component 1", flush=True)
opening = json.loads(receive())
send(b"{}")
while request := receive():
    send(bytes(8 * len(request) // (8 + 4 * opening["setup"]["atoms"])))
"#;
    sandbox.write("blind.py", program);
    sandbox.script("blind", "exec python3 blind.py");
    let nodes = |name: &str| {
        solve(&sandbox, &format!("--algorithm astar --heuristic {name}"), 0)["expanded"].clone()
    };
    assert_eq!(nodes("bin/blind"), nodes("zero"));
}
