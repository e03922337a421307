"""All that an answer depends on, in a form that shows whether any of it has changed."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograde.judge.calling.inspection import reach


@dataclass(frozen=True)
class Snapshot:
    facts: list[Any]
    objects: list[Any] = field(compare=False)  # kept, so that no other object takes their ids


def snapshot(name: str, namespace: dict[str, Any], folder: Path) -> Snapshot:
    """By content, since `settings["eps"] = 0` or `W[0] = 1` gives no name a new object."""
    names, held = reach(namespace.get(name), namespace)
    pending = [*(namespace.get(each) for each in [name, *names]), *held]
    facts: list[Any] = []
    seen: dict[int, Any] = {}
    while pending:
        item = pending.pop()
        if isinstance(item, int | float | complex | str | bytes | np.generic):
            facts.append((type(item), item if item == item else "nan"))
            continue
        facts.append(id(item))
        if id(item) in seen:
            continue
        seen[id(item)] = item
        if isinstance(item, np.ndarray):
            facts.append((item.shape, item.dtype, hashlib.sha1(item.tobytes()).digest()))
        else:
            pending += _contents(item, namespace, folder)
    return Snapshot(facts, list(seen.values()))


def _contents(item: Any, namespace: dict[str, Any], folder: Path) -> list[Any]:
    if isinstance(item, dict):
        return [*item, *item.values()]
    if isinstance(item, list | tuple | set | frozenset):
        return list(item)
    if isinstance(item, ModuleType):  # a library loads more of itself as it is used
        is_own = Path(vars(item).get("__file__") or "").parent == folder
    elif isinstance(item, FunctionType):
        if item.__globals__ is not namespace:
            return [item.__code__]
        return [item.__code__, item.__defaults__, item.__kwdefaults__, *vars(item).values()]
    else:
        owner = item if isinstance(item, type) else type(item)
        is_own = owner.__module__ in (namespace.get("__name__"), "types", "argparse")
    attributes = getattr(item, "__dict__", {}) if is_own else {}
    return [value for key, value in attributes.items() if not key.startswith("__")]
