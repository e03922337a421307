"""Arrays, containers and the judge's records as JSON. Nothing is ever pickled."""

import base64
import dataclasses
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

NUMERIC = "biuf"  # NumPy's kinds: boolean, signed, unsigned, floating

Hook = Callable[[Any], Any]


def encode(value: Any, other: Hook) -> Any:
    """A tree that `json.dumps` accepts. `other` gives a JSON token for any unknown object."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.tobytes()).decode("ascii")
        return {"array": [value.dtype.str, list(value.shape), data]}
    if isinstance(value, list):
        return [encode(item, other) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item, other) for item in value]}
    if isinstance(value, dict):
        return {"dict": {key: encode(item, other) for key, item in value.items()}}
    if dataclasses.is_dataclass(value) and not callable(value):
        fields = {f.name: encode(getattr(value, f.name), other) for f in dataclasses.fields(value)}
        return {type(value).__name__: fields}
    return {"other": other(value)}


def decode(tree: Any, records: Iterable[type], other: Hook) -> Any:
    """Undo `encode`. Only the dataclasses in `records` are built; `other` resolves tokens."""
    classes = {record.__name__: record for record in records}

    def build(node: Any) -> Any:
        if isinstance(node, list):
            return [build(item) for item in node]
        if not isinstance(node, dict):
            return node
        ((tag, body),) = node.items()
        if tag == "array":
            return _array(*body)
        if tag == "tuple":
            return tuple(build(item) for item in body)
        if tag == "other":
            return other(body)
        fields = {key: build(item) for key, item in body.items()}
        return fields if tag == "dict" else classes[tag](**fields)

    return build(tree)


def _array(dtype: str, shape: list[int], data: str) -> np.ndarray:
    if np.dtype(dtype).kind not in NUMERIC:
        raise ValueError(f"an array of {dtype} does not hold plain numbers")
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()
