"""The components in examples/python against their built-in twins."""

import json
import runpy
import shutil
from collections import defaultdict

import puzzlebench
import pytest
from puzzlebench.sokobond import WORST, parse_level


@pytest.fixture(autouse=True)
def examples(repository, tmp_path):
    shutil.copytree(repository / "examples/python", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("built_in", ["manhattan", "prioritise-electrons", "minimise-electrons"])
def test_a_classic_heuristic_searches_as_the_built_in_one_does(run_batch, built_in):
    function = built_in.replace("-", "_")
    folder = run_batch(f"""
        [[suite]]
        domain = "sokobond"
        corpus = ["builtin:sokobond/starter", "builtin:sokobond/core"]
        algorithms = ["astar", "greedy"]
        heuristics = ["{built_in}", "classic.py:{function}"]
        limits = {{ nodes = 20_000, time = "10m" }}
    """)
    outcomes = defaultdict(dict)
    for entry in map(json.loads, (folder / "journal.jsonl").read_text().splitlines()):
        key, result = entry["key"], entry["result"]
        outcome = [result.get(name) for name in ("status", "expanded", "answer")]
        outcomes[key["heuristic"]][key["corpus"], key["instance"], key["algorithm"]] = outcome
    assert len(outcomes[built_in]) == 2 * (32 + 102)
    [twin] = outcomes.keys() - {built_in}
    assert outcomes[twin] == outcomes[built_in]


def test_the_colour_measure_is_as_accurate_as_the_built_in_one(run_batch):
    pictures = [f"builtin:jigsaw/photos/{name}.png" for name in ("chelsea", "coffee", "rocket", "gravel")]
    folder = run_batch(f"""
        [[suite]]
        domain = "jigsaw"
        corpus = {pictures}
        algorithms = ["kruskal"]
        heuristics = ["colour-difference", "colour.py"]
        variants.rotations = [false, true]
    """)
    runs = puzzlebench.load(folder)
    accuracy = runs.pivot(index=["instance", "rotations"], columns="heuristic", values="neighbour_accuracy")
    assert accuracy.shape == (8, 2)
    assert accuracy.notna().all(axis=None)
    assert accuracy["colour-difference"].mean() > 0.5
    # The built-in measure approximates the logarithm, which can reorder joins that nearly tie.
    assert (accuracy["colour"] - accuracy["colour-difference"]).abs().mean() < 0.02


def test_a_heuristic_can_be_tested_on_single_states(tmp_path):
    manhattan = runpy.run_path(str(tmp_path / "classic.py"))["manhattan"]
    start = parse_level("xxxxxx\nxH--xx\nxxx-xx\nxxx-hx\nxxxxxx\n")
    assert [manhattan(start.play("RRDD"[:moves])) for moves in range(5)] == [4, 3, 2, 1, 0]
    assert manhattan(parse_level("xxxxxxxx\nxH-h--ox\nxxxxxxxx\n").play("R")) == WORST
