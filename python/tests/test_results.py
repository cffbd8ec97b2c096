"""`puzzlebench.load`."""

import sys

import puzzlebench
import pytest
from pandas import NA

LEVEL = "xxxxxx\nxH--xx\nxxx-xx\nxxx-hx\nxxxxxx\n"
HEADER = "domain,corpus,instance,variant,algorithm,heuristic,params,seed,repeat,status"


def load_text(folder, text):
    (folder / "runs.csv").write_text(text, encoding="utf-8", newline="")
    return puzzlebench.load(folder)


def test_settings_and_variants_get_typed_columns_with_their_defaults(run_batch):
    folder = run_batch(f"""
        [[suite]]
        domain = "sokobond"
        corpus = "builtin:sokobond/starter/02-first-bond.txt"
        algorithms = ["bfs", "weighted-astar"]
        heuristics = ["manhattan"]
        params.weight = 1.5

        [[suite.external]]
        name = "mine"
        command = ['{sys.executable}', "-c", "print('RRDDRRD')", "{{depth}}", "{{style}}"]
        params = {{ depth = 3, style = "very-bold" }}
    """)
    runs = puzzlebench.load(folder).set_index("algorithm").loc[["bfs", "weighted-astar", "mine"]]
    expected = {
        "weight": ("Float64", [NA, 1.5, NA]),
        "prune": ("boolean", [False, False, NA]),
        "depth": ("Int64", [NA, NA, 3]),
        "style": ("string", [NA, NA, "very-bold"]),
        "contests": ("string", ["heaviest"] * 3),
        "cost": ("Int64", [7] * 3),
    }
    assert {name: (str(runs[name].dtype), runs[name].tolist()) for name in expected} == expected
    assert runs["time_limit_seconds"].dtype == "Float64"
    assert runs.notna().any().all()


def test_names_come_back_as_they_were(run_batch, tmp_path):
    names = ["=1+1", "'=2", "'-3", "-4", "-a", "'plain", "@x,y", "01", "NA", "1e3", "Ünï 中"]
    (tmp_path / "007").mkdir()
    for number, name in enumerate(names):
        (tmp_path / "007" / f"{name}.txt").write_text(f"// {number}\n{LEVEL}")
    runs = puzzlebench.load(run_batch("[[suite]]\ndomain = 'sokobond'\ncorpus = '007'\nalgorithms = ['bfs']"))
    assert sorted(runs["instance"]) == sorted(f"{name}.txt" for name in names)
    assert set(runs["corpus"]) == {"007"}


@pytest.mark.parametrize("name", ["01", "NA", "1e3", "12", "true", "nan", "'-3", " a "])
def test_an_instance_that_looks_like_a_value_stays_text(tmp_path, name):
    runs = load_text(tmp_path, f"{HEADER}\nd,c,{name},,a,h,,0,0,solved\n")
    assert runs["instance"].tolist() == [name]


@pytest.mark.parametrize(
    ("cells", "dtype", "values"),
    [
        ([str(2**63 - 1), ""], "Int64", [2**63 - 1, NA]),
        ([str(2**64 - 1), ""], "UInt64", [2**64 - 1, NA]),
        (["-1", "0.25"], "Float64", [-1, 0.25]),
        (["01", "2"], "string", ["01", "2"]),
        (["1.1", "1.10"], "string", ["1.1", "1.10"]),
        (["a b", "NA"], "string", ["a b", "NA"]),
    ],
)
def test_no_value_is_changed_by_its_type(tmp_path, cells, dtype, values):
    rows = [f"d,c,i,,a,h,x={cell} y=1,{2**64 - 1},0,solved,{cell}\n" for cell in cells]
    runs = load_text(tmp_path, f"{HEADER},chapter\n{''.join(rows)}")
    for name in ("x", "chapter"):
        assert (runs[name].dtype, runs[name].tolist()) == (dtype, values)
    assert runs["seed"].tolist() == [2**64 - 1] * 2


def test_a_name_that_is_taken_gets_a_prefix(tmp_path):
    row = "d,c,i,pieces=1 size=2,a,h,param_seed=3 seed=4 size=5,6,0,solved,7"
    run = load_text(tmp_path, f"{HEADER},pieces\n{row}\n").iloc[0]
    names = [
        "variant_pieces",
        "variant_size",
        "param_seed",
        "param_param_seed",
        "param_size",
        "seed",
        "pieces",
    ]
    assert run[names].tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert "size" not in run


def test_every_stored_format_opens(repository):
    files = sorted(repository.glob("tests/formats/*/runs.csv"))
    assert len(files) >= 3
    for file in files:
        runs = puzzlebench.load(file.parent)
        assert len(runs) == len(file.read_text().splitlines()) - 1
        assert runs.notna().any().all()
        assert [runs[name].dtype for name in ("prune", "expanded")] == ["boolean", "Int64"]


def test_a_mark_other_line_ends_and_empty_rows_change_nothing(tmp_path):
    clean = f"{HEADER}\nd,c,i,,a,h,w=1,0,0,solved\n"
    saved = "\ufeff" + clean.replace("\n", "\r\n,,,\r\n \r\n")
    assert load_text(tmp_path, saved).equals(load_text(tmp_path, clean))


def test_a_title_semicolons_and_decimal_commas_are_read(tmp_path):
    clean = f"{HEADER},seconds,rate\nd,c,1.5,,a,h,,0,0,solved,0.25,1.5e-05"
    saved = (
        f"My runs\n\n{HEADER.upper().replace(',', ';')};seconds;rate\nd;c;1.5;;a;h;;0;0;solved;0,25;1,5E-05"
    )
    assert load_text(tmp_path, saved).equals(load_text(tmp_path, clean))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "domain"),
        (f"{HEADER},seed", "same name"),
        (f"{HEADER}\nd,c,i", "line 2"),
        (f"{HEADER}\nd,c,i,,a,h,,-1,0,solved", "seed"),
        (f"{HEADER},cost\nd,c,i,,a,h,,0,0,solved,$7", "cost"),
        (f"{HEADER}\nTotal,,,,,,,0,0,", "line 2"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, text, cause):
    with pytest.raises(ValueError, match=f"runs.csv: .*{cause}"):
        load_text(tmp_path, text)


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="not a results folder"):
        puzzlebench.load(tmp_path)
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(FileNotFoundError, match="puzzlebench report"):
        puzzlebench.load(tmp_path)
