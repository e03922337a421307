"""Calling a student's functions in this process: a notebook's kernel, or the runner's child."""

import io
import linecache
import random
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from numpy.random import mtrand

from autograde.judge.authoring.probe import Seed
from autograde.judge.calling.inspection import Namespace, survey
from autograde.judge.calling.plain_data import is_lazy, plain
from autograde.judge.calling.subject import Outcome, Raised, Request, Survey
from autograde.judge.calling.tripwire import HandedOver, replaced, wired

MOST_TEXT = 1000  # characters kept of what a call prints, and of an exception's message
_SPARE = np.random.MT19937(0)  # swapping generators is far quicker than copying their states


class Local:
    """The functions in a namespace, as a `Subject`."""

    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace

    def survey(self, name: str) -> Survey:
        return survey(self.namespace, name)

    def call(self, request: Request) -> list[Outcome]:
        return list(self.outcomes(request))

    def outcomes(self, request: Request) -> Iterator[Outcome]:
        for args in request.calls:
            with replaced(self.namespace, request.stand_ins), quietly() as printed:
                outcome = self._call(request, args, printed)
            yield outcome

    def _call(self, request: Request, args: tuple[Any, ...], printed: io.StringIO) -> Outcome:
        live = _fresh(args)
        name, ban = request.name, request.ban
        start = time.thread_time()
        try:
            with wired(self.namespace, name, ban) if ban else nullcontext():
                function = self.namespace[name]
                value = plain(result := function(*live))
                touched = tuple(
                    (i, plain(after))
                    for i, (after, before) in enumerate(zip(live, args, strict=True))
                    if _fingerprint(after) != _fingerprint(before)
                )
                again = plain(function(*live)) if request.twice else None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return Outcome(raised=explain(error, self.namespace), printed=printed.getvalue())
        seconds = time.thread_time() - start
        return Outcome(value, None, touched, again, printed.getvalue(), seconds, is_lazy(result))


def explain(error: BaseException, namespace: Namespace) -> Raised:
    """The exception, with the innermost line that the student wrote and none of our frames."""
    line = where = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            code = frame.f_code
            line = linecache.getline(code.co_filename, number).strip()[:MOST_TEXT]
            cell = [code.co_filename[1:-1]] if code.co_filename.startswith("<cell ") else []
            inside = [] if code.co_name.startswith("<") else [f"in `{code.co_name}`"]
            where = ", ".join([*cell, f"line {number}", *inside])
    if isinstance(error, HandedOver):
        return Raised("handed-over", str(error), line, where)
    text = f"{type(error).__name__}: {error}".strip().removesuffix(":")
    return Raised("exception", text[:MOST_TEXT], line, where)


class _Brief(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_TEXT - self.tell())])
        return len(text)


@contextmanager
def quietly() -> Iterator[io.StringIO]:
    """Catch prints and warnings, since nbgrader scores any stderr text as zero.

    The global generators are seeded, so that an answer that uses them is marked the same each time.
    """
    printed = _Brief()
    states = mtrand.get_bit_generator(), random.getstate()
    mtrand.set_bit_generator(_SPARE)
    np.random.seed(0)
    random.seed(0)
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(),
            np.errstate(all="ignore"),
        ):
            warnings.simplefilter("ignore")
            yield printed
    finally:
        mtrand.set_bit_generator(states[0])
        random.setstate(states[1])


def _fresh(value: Any) -> Any:
    if isinstance(value, Seed):
        return np.random.default_rng(value.value)
    if isinstance(value, list | tuple):
        return type(value)(_fresh(item) for item in value)
    return value.copy() if isinstance(value, np.ndarray) else value


def _fingerprint(value: Any) -> Any:
    """Made of methods of built-in types alone, which a notebook cannot patch."""
    if type(value) in (list, tuple):
        return [_fingerprint(item) for item in value]
    return (value.shape, value.tobytes()) if hasattr(value, "tobytes") else None
