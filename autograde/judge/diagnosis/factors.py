"""Naming a constant factor in the probe's own terms: B, K, B/(B − 1), 1 − p."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

Terms = dict[str, float]


def terms(sizes: dict[str, int], numbers: dict[str, float]) -> Terms:
    """The quantities by which a result on this probe could plausibly be off, simplest first."""
    return dict(_terms(sizes, numbers))


def _terms(sizes: dict[str, int], numbers: dict[str, float]) -> Iterator[tuple[str, float]]:
    yield from sizes.items()
    yield from numbers.items()
    for name, size in sizes.items():
        if size > 1:
            yield f"{name}/({name} − 1)", size / (size - 1)
            yield f"√({name}/({name} − 1))", (size / (size - 1)) ** 0.5
        yield f"√{name}", size**0.5
        yield f"2{name}", 2 * size
        yield f"{name}/2", size / 2
    for name, number in numbers.items():
        yield f"(1 − {name})", 1 - number
        yield f"{name}²", number**2
    for a, b in combinations_with_replacement(sizes, 2):
        yield (f"{a}²" if a == b else f"{a}·{b}"), sizes[a] * sizes[b]
        yield f"{a}/{b}", sizes[a] / sizes[b]


def name_factor(ratios: list[float], probes: list[Terms]) -> str | None:
    """A formula that gives each probe's ratio, if there is one."""

    def fits(values: list[float]) -> bool:
        return bool(np.allclose(ratios, values, rtol=1e-4, atol=0))

    if fits([ratios[0]] * len(ratios)):
        return f"{ratios[0]:.4g}".replace("-", "−")
    sign, minus = (-1, "−") if ratios[0] < 0 else (1, "")
    for name in probes[0]:
        values = [sign * probe.get(name, np.nan) for probe in probes]
        if fits(values):
            return minus + name
        if all(values) and fits([1 / value for value in values]):
            return minus + (f"1/({name})" if set(name) & set("/·2") else f"1/{name}")
    return None
