"""Measures the figures in docs/performance.md, and prints them as Markdown tables. It needs Linux.

python3 -m benches.figures PROGRAM                       all that use the built-in puzzles
python3 -m benches.figures PROGRAM census dense          some of those
python3 -m benches.figures PROGRAM --levels FOLDER       a folder of Sokobond levels
python3 -m benches.figures PROGRAM --pictures FOLDER     a set of pictures, cut into tiles
python3 -m benches.figures PROGRAM --photos FOLDER...    photos of pieces, a folder for each puzzle
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import brickoku, harness, jigsaw, sokobond
from .program import Program

BUILT_IN: dict[str, Callable[[Program], None]] = {
    "frontier": sokobond.frontier,
    "free": brickoku.free,
    "dense": brickoku.dense,
    "buildings": brickoku.buildings,
    "census": brickoku.census,
    "tiles": jigsaw.built_in_tiles,
    "scaling": jigsaw.scaling,
    "synthetic": jigsaw.synthetic_photos,
    "runner": harness.runner,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("names", nargs="*", help=", ".join(BUILT_IN))
    parser.add_argument("--jobs", type=int, default=2, help="the runs at a time")
    parser.add_argument("--levels", type=Path)
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--photos", type=Path, nargs="+")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - BUILT_IN.keys():
        parser.error(f"there are no figures called {', '.join(sorted(unknown))}")
    has_own_data = arguments.levels or arguments.pictures or arguments.photos
    with tempfile.TemporaryDirectory() as scratch:
        program = Program(arguments.program.resolve(), Path(scratch), arguments.jobs)
        for name in arguments.names or ([] if has_own_data else BUILT_IN):
            BUILT_IN[name](program)
        if arguments.levels:
            sokobond.levels(program, arguments.levels)
        if arguments.pictures:
            jigsaw.tiles(program, arguments.pictures)
            jigsaw.difficulty(program, arguments.pictures)
        if arguments.photos:
            jigsaw.photos(program, arguments.photos)


main()
