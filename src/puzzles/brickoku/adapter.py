"""Turns requests into partial models. `script.rs` writes them."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from puzzlebench.brickoku import Brick, Faces, Kind, Puzzle, State

ATTRIBUTES = ("puzzle", "placed", "bricks_left", "copies_left")
BRICK = struct.Struct("<3b5B")


def decoder(setup: dict[str, Any]) -> Callable[[bytes], Iterator[State]]:
    kinds = [
        Kind(it["number"], it["copies"], Faces(*it["joins"]), Faces(*it["positions"]))
        for it in setup["kinds"]
    ]
    puzzle = Puzzle(tuple(kinds), setup["bricks"])

    @lru_cache(maxsize=1 << 16)
    def brick_of(word: int) -> Brick:
        x, y, z, kind, *lacking = BRICK.unpack(word.to_bytes(8, "little"))
        return Brick((x, y, z), kinds[kind], Faces(*lacking[:2]), Faces(*lacking[2:]))

    def decode(request: bytes) -> Iterator[State]:
        words, start = memoryview(request).cast("Q").tolist(), 0
        while start < len(words):
            end = start + 1 + words[start]
            yield State(puzzle, tuple(map(brick_of, words[start + 1 : end])))
            start = end

    return decode
