"""Turns a request into an array of pixels, and a matrix of costs into the reply."""

from __future__ import annotations

from typing import Any

import numpy as np
from puzzlebench.jigsaw import Sides

ATTRIBUTES = ()


class Decoder:
    def __init__(self, setup: dict[str, Any]) -> None:
        self.shape: list[int] = setup["shape"]

    def __call__(self, request: bytes) -> list[Sides]:
        return [np.frombuffer(request, "<f4").reshape(self.shape).copy()]

    def encode(self, results: list[Any]) -> bytes:
        # A PyTorch tensor may be tied to its gradients, or be on another device.
        result = results[0].detach().cpu() if hasattr(results[0], "detach") else results[0]
        costs, wanted = np.asarray(result), (self.shape[0],) * 2
        if costs.shape != wanted:
            raise ValueError(
                f"it returned the shape {costs.shape}, and not {wanted}, which is sides by sides"
            )
        return costs.astype("<f4", copy=False).tobytes()


decoder = Decoder
