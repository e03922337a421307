"""What the capstone and the challenge return, held to its form and size, and made ready to run."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograde.judge import Array, Malformed
from autograde.judge.scoring.compare import as_array, describe
from autograde.lessons.deep_mlp.signals import CLASSES, FEATURES

Network = Callable[[Array], Array]  # signals -> scores
Layer = tuple[Array, Array]

MOST_PARAMETERS = 1_500_000  # about what the grader has always been able to receive
MOST_BLOCKS, MOST_UNITS = 6, 8  # in the challenge


def _layer(pair: Any, inputs: int, name: str) -> Layer:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise Malformed("Each item of the list should be a pair (W, b).")
    W, b = map(as_array, pair)
    if W is None or b is None or W.ndim != 2:
        raise Malformed("Each W should be a matrix of numbers, and each b a vector.")
    if W.shape[1] != inputs and W.shape[0] == inputs:
        raise Malformed("A W is (inputs, outputs); it should be (outputs, inputs).")
    if W.shape[1] != inputs or b.shape != W.shape[:1]:
        raise Malformed(
            f"{name} has {inputs} inputs, but its W is {W.shape} and its b is {b.shape}; they "
            f"should be (outputs, {inputs}) and (outputs,)."
        )
    if not (np.isfinite(W).all() and np.isfinite(b).all()):
        raise Malformed("The weights hold NaN or infinity.")
    return W, b


def _require_classes(last: Layer) -> None:
    if len(last[0]) != CLASSES:
        raise Malformed(f"The last layer has {len(last[0])} outputs, for {CLASSES} classes.")


def _through(layers: list[Layer], active: Array) -> Array:
    for W, b in layers:
        scores: Array = np.tensordot(active, W, (1, 1)) + b
        active = scores.clip(0)
    return scores


def plain_network(result: Any) -> Network:
    if not isinstance(result, list | tuple) or not result:
        raise Malformed(f"Your function returns {describe(result)}, not a list of layers (W, b).")
    layers: list[Layer] = []
    for number, pair in enumerate(result, 1):
        layers.append(_layer(pair, len(layers[-1][0]) if layers else FEATURES, f"Layer {number}"))
    _require_classes(layers[-1])
    if (count := sum(W.size + b.size for W, b in layers)) > MOST_PARAMETERS:
        raise Malformed(
            f"Your layers hold {count:,} parameters, and the limit is {MOST_PARAMETERS:,}. Make "
            "them narrower: 30,000 parameters are plenty."
        )
    return lambda x: _through(layers, x)


def _branch(block: Any, number: int) -> list[Layer]:
    if not isinstance(block, list | tuple) or len(block) != 4:
        raise Malformed("Each item but the last should be a skip block's (W1, b1, W2, b2).")
    first = _layer(block[:2], FEATURES, f"The first layer of block {number}")
    if (units := len(first[0])) > MOST_UNITS:
        raise Malformed(f"Block {number} has {units} hidden units, and the limit is {MOST_UNITS}.")
    second = _layer(block[2:], units, f"The second layer of block {number}")
    if len(second[0]) != FEATURES:
        raise Malformed(
            f"The second layer of block {number} has {len(second[0])} outputs. It needs "
            f"{FEATURES}, to be added to the block's input."
        )
    return [first, second]


def narrow_network(result: Any) -> Network:
    if not isinstance(result, list | tuple) or not result:
        raise Malformed(f"Your function returns {describe(result)}, not a list of parameters.")
    *blocks, pair = result
    branches = [_branch(block, number) for number, block in enumerate(blocks)]
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise Malformed("The list should end with the last layer's pair (W, b).")
    if len(blocks) > MOST_BLOCKS:
        raise Malformed(f"Your network has {len(blocks)} blocks, and the limit is {MOST_BLOCKS}.")
    last = _layer(pair, FEATURES, "The last layer")
    _require_classes(last)

    def network(x: Array) -> Array:
        for branch in branches:
            x = x + _through(branch, x)
        return _through([last], x)

    return network
