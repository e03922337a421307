"""Right answers to lesson 10 that do not look like the reference."""

import math
from typing import Any

import numpy as np

from autograde.judge import accepted
from solutions.debugging import (
    baseline_losses,
    complete_rows,
    diagnose,
    health_report,
    remedy,
    unit_health,
    weight_health,
)
from solutions.notation import Array


@accepted(of=baseline_losses)
def with_a_guard(shares: Array) -> Any:
    return -math.log(1 / shares.size), -shares @ np.log(shares + 1e-12)


@accepted(of=complete_rows)
def labels_first(x: Array, y: Array) -> Any:
    y = y[np.flatnonzero(~np.isnan(x).any(axis=1))]
    return x[np.isfinite(x.sum(axis=1))], y


@accepted(of=unit_health)
def unit_by_unit(z: Array, slopes: Array) -> Any:
    B, H = z.shape
    dead = sum(max(column) < 0.01 for column in slopes.T)
    return sum(map(np.std, z.T)) / H, np.count_nonzero(abs(slopes) < 0.01) / (B * H), dead / H


@accepted(of=weight_health)
def by_norms(W: Array, dW: Array, lr: float) -> Any:
    stepped = W - lr * dW
    return np.linalg.norm(dW) / dW.size**0.5, np.linalg.norm(stepped - W) / np.linalg.norm(W)


@accepted(of=health_report)
def by_slices(values: Any, params: Any, grads: Any, backward: Any, lr: float) -> Any:
    layers = zip(values[1:-1:2], params[::2], grads[::2], strict=False)
    return [
        unit_health(z, backward(np.ones_like(z), z)) + weight_health(W, dW, lr)
        for z, (W, _), (dW, _) in layers
    ]


@accepted(of=diagnose)
def by_saturation(report: Array) -> str:
    if (report[:, 1] > 0.3).all():
        return "Large weights"
    if report[0, 0] > 100:
        return "large_inputs"
    if (report[:, 1] > 0.9).any():
        return "large biases"
    if report[-1, 0] < report[0, 0] / 20:
        return "small weights"
    update = report[0, 4]
    return "high rate" if update > 0.02 else "low rate" if update < 5e-5 else "sound"


@accepted(of=diagnose)
def by_the_ranges_in_the_text(report: Array) -> str:
    spread, update = report[:, 0], report[:, 4].mean()
    signs = {
        "large weights": spread.min() > 1.5,
        "large inputs": spread[0] > 1.5,
        "small weights": spread[0] < 0.7,
        "large biases": report[:, 2].any(),
        "low rate": update < 0.0005,
        "high rate": update > 0.002,
    }
    return next((cause for cause, shows in signs.items() if shows), "sound")


@accepted(of=remedy)
def other_targets(report: Array) -> Any:
    factors = np.ones(4)
    setting = diagnose(report).split()[-1]
    if setting == "rate":
        factors[3] = 0.0012 / report[0, 4]
    elif setting == "biases":
        factors[2] = 0.01
    elif setting != "sound":
        factors[int(setting == "weights")] = 1.3 / report[0, 0]
    return factors
