"""Reads `runs.csv` into a pandas DataFrame. `puzzlebench.load` describes the result."""

import csv
import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Literal, TextIO

try:
    import pandas
except ModuleNotFoundError as error:
    raise ImportError("puzzlebench.load needs pandas; install it with `pip install pandas`") from error

Dtype = Literal["string", "boolean", "Int64", "UInt64", "Float64"]
# The cells of each column, by its name. An empty cell is a value that does not exist.
Columns = dict[str, list[str]]

KEY_NAMES = ("domain", "corpus", "instance", "variant", "algorithm", "heuristic", "params")
REQUIRED = (*KEY_NAMES, "seed", "repeat", "status")
TEXT = (*KEY_NAMES, "status", "detail", "solver", "clock", "machine_kind", "all_params", "all_variants")
HASHES = ("instance_hash", "instance_lf_hash", "source_hash")
TIMES = ("seconds", "cpu_seconds", "time_limit_seconds")
COUNTS = ("repeat", "cost", "shortest", "expanded", "generated", "stored", "peak_bytes", "solver_bytes")
# These keep their type whatever their cells look like.
FIXED_DTYPES: dict[str, Dtype] = {
    **{name: "string" for name in TEXT + HASHES},
    **{name: "Float64" for name in TIMES},
    **{name: "Int64" for name in COUNTS},
    "seed": "UInt64",
}
PARSERS: dict[Dtype, Callable[[str], object]] = {
    "string": str,
    "boolean": lambda cell: cell.lower() == "true",
    "Int64": int,
    "UInt64": int,
    "Float64": float,
}

# With a leading zero, as in `01`, digits are a name.
INTEGER = re.compile(r"-?(0|[1-9][0-9]*)")
NUMBER = re.compile(INTEGER.pattern + r"(\.[0-9]+)?([eE][-+]?[0-9]+)?|-?inf|NaN")
DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
# How far down the header is looked for.
TITLE_LINES = 20
# The program puts a `'` before a cell that a spreadsheet would run, unless it is a signed number.
GUARDED_FORMULA = re.compile(r"'+ *[-=+@\t\r]")
QUOTED_NUMBER = re.compile(
    r"'+[-+](([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity|nan)", re.IGNORECASE
)
# A value of an outside solver may hold spaces.
BETWEEN_SETTINGS = re.compile(r" (?=[^ =]+=)")


def read_runs(folder: str | PathLike[str]) -> pandas.DataFrame:
    path = Path(folder, "runs.csv")
    if not path.is_file():
        if Path(folder, "manifest.json").is_file():
            raise FileNotFoundError(f"{folder} has no runs.csv yet; `puzzlebench report` writes it")
        raise FileNotFoundError(f"{folder} is not a results folder: it has no runs.csv")
    try:
        columns = read_columns(path)
        dtypes = {name: FIXED_DTYPES[name] for name in columns if name in FIXED_DTYPES}
        add_settings(columns)
        typed = {
            name: to_series(name, cells, dtypes.get(name) or infer_dtype(cells))
            for name, cells in columns.items()
            if any(cells)
        }
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}; `puzzlebench report` writes the file again") from error
    return pandas.DataFrame(typed)


def read_columns(path: Path) -> Columns:
    with path.open(encoding="utf-8-sig", newline="") as file:
        delimiter, skipped = seek_header(file)
        reader = csv.reader(file, delimiter=delimiter, strict=True)
        rows = (list(map(unguarded, row)) for row in reader if any(map(str.strip, row)))
        header = [name.lower() if name.lower() in FIXED_DTYPES else name for name in next(rows)]
        columns: Columns = {name: [] for name in header}
        if len(columns) < len(header):
            raise ValueError("two columns have the same name")
        for row in rows:
            if len(row) != len(header):
                raise ValueError(f"line {skipped + reader.line_num} has {len(row)} cells, not {len(header)}")
            for cells, cell in zip(columns.values(), row, strict=True):
                cells.append(cell)
            if not columns["status"][-1]:
                raise ValueError(f"line {skipped + reader.line_num} is no run, as it has no status")
    if delimiter != ",":
        for name in columns.keys() - set(TEXT):
            columns[name] = [
                it.replace(",", ".") if DECIMAL_COMMA.fullmatch(it) else it for it in columns[name]
            ]
    return columns


def seek_header(file: TextIO) -> tuple[str, int]:
    """Goes to the header. Gives its delimiter, and the number of lines above it."""
    for skipped in range(TITLE_LINES):
        start, line = file.tell(), file.readline()
        for delimiter in ",;\t":
            if set(REQUIRED) <= set(next(csv.reader([line.lower()], delimiter=delimiter), [])):
                file.seek(start)
                return delimiter, skipped
    raise ValueError(f"it has no header with the columns {', '.join(REQUIRED)}")


def unguarded(cell: str) -> str:
    return cell[1:] if GUARDED_FORMULA.match(cell) and not QUOTED_NUMBER.fullmatch(cell) else cell


def add_settings(columns: Columns) -> None:
    params = split_settings(columns["params"], columns.get("all_params"))
    variants = split_settings(columns["variant"], columns.get("all_variants"))
    ambiguous = columns.keys() | (params.keys() & variants.keys())
    taken = columns.keys() | params.keys() | variants.keys()
    for prefix, settings in (("param_", params), ("variant_", variants)):
        for name, cells in settings.items():
            if name in ambiguous:
                while name in taken:
                    name = prefix + name
                taken.add(name)
            columns[name] = cells


def split_settings(chosen: list[str], with_defaults: list[str] | None) -> Columns:
    """A column for each name in cells such as `prune=true width=2`."""
    # Outside solvers and older formats have only the chosen values.
    texts = [full or own for full, own in zip(with_defaults or chosen, chosen, strict=True)]
    values = {
        text: {name: value for name, _, value in (it.partition("=") for it in BETWEEN_SETTINGS.split(text))}
        for text in set(texts)
    }
    names = sorted({name for settings in values.values() for name in settings if name})
    return {name: [values[text].get(name, "") for text in texts] for name in names}


def infer_dtype(cells: list[str]) -> Dtype:
    values = set(cells) - {""}
    if all(value.lower() in ("true", "false") for value in values):
        return "boolean"
    if not all(map(NUMBER.fullmatch, values)):
        return "string"
    if all(map(INTEGER.fullmatch, values)):
        least, most = min(map(int, values)), max(map(int, values))
        if least >= -(2**63) and most < 2**63:
            return "Int64"
        if least >= 0 and most < 2**64:
            return "UInt64"
    # Chapters `1.1` and `1.10` must not become one.
    return "Float64" if len(set(map(float, values))) == len(values) else "string"


def to_series(name: str, cells: list[str], dtype: Dtype) -> "pandas.Series":
    parse = PARSERS[dtype]
    try:
        # Without `object`, integers beside a missing value could pass through floats and lose digits.
        values = pandas.Series([parse(cell) if cell else None for cell in cells], dtype=object)
        return values.astype(dtype)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"the column `{name}` has a value that is no {dtype} ({error})") from error
