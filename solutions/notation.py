"""The course's words, as types. Rows are samples: x is (B, N), W is (M, N), b is (M,)."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Activation = Callable[[Array], Array]
Layer = tuple[Array, Array]  # (W, b)

# One link of a chain: forward(x, *p) -> out and backward(grad, x, *p) -> (dx, *dp).
Link = tuple[Callable[..., Array], Callable[..., tuple[Array, ...]]]
Params = list[tuple[Array, ...]]  # one tuple p for each link, empty where it learns nothing
Loss = Callable[[Array, Array], tuple[float, Array]]  # (out, y) -> (loss, dout)
Stats = list[tuple[Array, Array]]  # the running (mean, var) of each batch norm
