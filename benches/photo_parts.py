"""Are sure joins right when only a part of a puzzle is photographed?

    python3 benches/photo_parts.py --program NEW --program OLD FOLDER...

Each folder holds the photos of one whole puzzle. The first program's assembly of them is the truth,
so look at it first. Every program then gets crops of the photos, and random subsets of them.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

# Left, top, right and bottom, as shares of a photo.
CROPS = [(0.0, 0.0, 0.6, 1.0), (0.4, 0.0, 1.0, 1.0), (0.0, 0.0, 1.0, 0.6), (0.0, 0.4, 1.0, 1.0)]
MOST_DEGREES_OFF = 25


@dataclass(frozen=True)
class Piece:
    photo: int
    x: float
    y: float
    side: float
    angle: float


@dataclass(frozen=True)
class Answer:
    is_solved: bool
    pieces: dict[int, Piece]
    # Whether each join is sure.
    joins: dict[frozenset[int], bool]


@dataclass(frozen=True)
class Crop:
    photo: int
    box: tuple[int, int, int, int]


def solve(program: str, photos: list[Path]) -> Answer:
    done = subprocess.run([program, "jigsaw", "solve", "--json", *photos], capture_output=True, check=False)
    if done.returncode == 2 and b"found no pieces" in done.stderr:
        return Answer(False, {}, {})
    result = json.loads(done.stdout)
    pieces = {
        it["piece"]: Piece(it["photo"], it["photo_x"], it["photo_y"], it["area"] ** 0.5, it.get("angle", 0))
        for it in result["placement"] + result["left_over"]
    }
    joins = {frozenset(join["pieces"]): join["sure"] for join in result["joins"]}
    return Answer(result["status"] == "solved", pieces, joins)


def parts(photos: list[Image.Image], truth: Answer, subsets: int, seed: int) -> Iterator[list[Crop]]:
    """Crops where the photos have several pieces each, and otherwise subsets of the photos."""
    if len(truth.pieces) > len(photos):
        for left, top, right, bottom in CROPS:
            yield [
                Crop(n, (int(left * w), int(top * h), int(right * w), int(bottom * h)))
                for n, (w, h) in enumerate(photo.size for photo in photos)
            ]
    chance = random.Random(seed)
    for _ in range(subsets if len(photos) > 1 else 0):
        chosen = chance.sample(range(len(photos)), chance.randint(1, min(len(photos) - 1, 16)))
        yield [Crop(n, (0, 0, *photos[n].size)) for n in chosen]


def score(answer: Answer, crops: list[Crop], truth: Answer) -> Counter[str]:
    meant = {}
    for number, piece in answer.pieces.items():
        crop = crops[piece.photo]
        place = (piece.x + crop.box[0], piece.y + crop.box[1])
        for other, true in truth.pieces.items():
            if true.photo == crop.photo and math.dist(place, (true.x, true.y)) < true.side / 2:
                meant[number] = other

    def is_right(a: int, b: int) -> bool:
        if a not in meant or b not in meant or frozenset([meant[a], meant[b]]) not in truth.joins:
            return False
        twist = answer.pieces[a].angle - answer.pieces[b].angle
        true_twist = truth.pieces[meant[a]].angle - truth.pieces[meant[b]].angle
        return abs((twist - true_twist + 180) % 360 - 180) < MOST_DEGREES_OFF

    sure = [is_right(*join) for join, is_sure in answer.joins.items() if is_sure]
    is_false = answer.is_solved and not (sure and all(sure))
    return Counter(parts=1, sure=len(sure), right=sum(sure), falsely_solved=int(is_false))


def report(title: str, counts: Counter[str]) -> None:
    share = f"{counts['right'] / counts['sure']:.2%}" if counts["sure"] else "none"
    print(
        f"{title}: {counts['right']} of {counts['sure']} sure joins right ({share}); "
        f"{counts['falsely_solved']} of {counts['parts']} parts falsely solved",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--program", action="append", required=True)
    parser.add_argument("--subsets", type=int, default=6, help="for each folder of several photos")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    totals: dict[str, Counter[str]] = {program: Counter() for program in arguments.program}
    for folder in arguments.folders:
        paths = sorted(it for it in folder.iterdir() if it.suffix.lower() in Image.registered_extensions())
        truth = solve(arguments.program[0], paths)
        if not truth.is_solved:
            print(f"{folder.name}: not solved as a whole, so there is no truth")
            continue
        photos = [ImageOps.exif_transpose(Image.open(path)) for path in paths]
        counts: dict[str, Counter[str]] = {program: Counter() for program in arguments.program}
        for crops in parts(photos, truth, arguments.subsets, arguments.seed):
            with tempfile.TemporaryDirectory() as scratch:
                files = [Path(scratch, f"{number}.png") for number in range(len(crops))]
                for crop, file in zip(crops, files):
                    photos[crop.photo].crop(crop.box).save(file, compress_level=0)
                for program in arguments.program:
                    counts[program].update(score(solve(program, files), crops, truth))
        for program, own in counts.items():
            report(f"{folder.name}, {program}", own)
            totals[program].update(own)
    for program, total in totals.items():
        report(f"all, {program}", total)


if __name__ == "__main__":
    main()
