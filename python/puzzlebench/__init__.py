"""The Python side of puzzlebench: the types that a heuristic is given, and results for pandas."""

# Every run of a heuristic imports this file, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    from pandas import DataFrame

__all__ = ["load"]


def load(folder: "str | PathLike[str]") -> "DataFrame":
    """Read the `runs.csv` of a results folder, with one row for each run.

    Each setting and variant gets a column, with its default filled in if the batch recorded it.
    Where two would have one name, or `runs.csv` has a column of that name, a setting gets `param_`
    in front and a variant `variant_`, as in `param_threads`. Empty columns are left out.

    Names are always `string`, times `Float64` and `seed` `UInt64`. Any other column has the first of
    `boolean`, `Int64`, `UInt64`, `Float64` and `string` that holds all its values. A value that
    does not exist is `pandas.NA`.

    Raises `ImportError` without pandas, `FileNotFoundError` if the folder has no `runs.csv`, and
    `ValueError` if that file is damaged.
    """
    from ._results import read_runs

    return read_runs(folder)
