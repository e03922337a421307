"""The check under each stub, and the gate in front of each experiment."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograde.judge import card
from autograde.judge.calling.inspection import reach
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.marking import Marker
from autograde.judge.scoring.verdict import Finding, Verdict, listed
from autograde.lab.display import notice, show
from autograde.lab.running import subject
from autograde.lab.session import Session, current, hidden_file, name_of, under_nbgrader


@dataclass(frozen=True, repr=False)
class Card:
    verdict: Verdict
    advice: str

    def __repr__(self) -> str:
        return repr(float(self.verdict.score))  # nbgrader reads this as the mark

    def _repr_html_(self) -> str:
        return card.html(self.verdict, self.advice)


def check(exercise: Any) -> Card:
    """Try the notebook's function of this name on the probes, and show a card."""
    session = current()
    name = name_of(exercise, session.sheet.keys)
    verdict = _judged(session, name)
    if lacking := _lacking(session, name, verdict):
        return Card(replace(verdict, findings=lacking, evidence=None), "")
    hinted = session.sheet.hints.get(name) and verdict.status != "passed"
    return Card(verdict, f'For a nudge, run `hint("{name}")` in a new cell.' if hinted else "")


def _lacking(session: Session, name: str, verdict: Verdict) -> list[Finding]:
    """A diagnosis would blame this answer for what is wrong with an earlier lesson's."""
    namespace = session.namespace
    names = session.lacking(reach(namespace.get(name), namespace)[0], namespace)
    if verdict.status == "passed" or not names:
        return []
    texts = [
        f"This calls {listed(names)} from an earlier lesson, and cannot be checked yet. It may "
        "well be right: the grader has its own copy of every earlier function.",
        *(f"`{each}`: {session.earlier[each].origin}." for each in names),
    ]
    return [Finding(None, text) for text in texts]


def _judged(session: Session, name: str) -> Verdict:
    verdict = Marker(session.scheme, subject(session.namespace)).mark(name)
    session.checked[name] = verdict, _objects(session, name)
    return verdict


def _objects(session: Session, name: str) -> list[Any]:
    function = session.namespace.get(name)
    return [function, *map(session.namespace.get, reach(function, session.namespace)[0])]


def verdict_on(session: Session, name: str) -> Verdict:
    """Without checking again, if nothing that the function uses has been redefined."""
    if name in session.checked:
        verdict, before = session.checked[name]
        if list(map(id, before)) == list(map(id, _objects(session, name))):
            return verdict
    return _judged(session, name)


def passes(session: Session, name: str) -> bool:
    return verdict_on(session, name).status == "passed"


def ready(*exercises: str) -> bool:
    """Whether these exercises pass. If not, say which of them the experiment is waiting for."""
    if under_nbgrader():
        return False  # experiments earn no marks, and would only use up nbgrader's time
    session = current()
    names = [name_of(exercise, session.sheet.keys) for exercise in exercises]
    waiting = [name for name in names if not passes(session, name)]
    waiting += session.lacking(session.sheet.earlier, session.namespace)
    if waiting:
        show(notice(f"This experiment is waiting for {listed(waiting)}."))
    return not waiting


def use_hidden_probes() -> None:
    """For nbgrader's hidden tests, which run somewhere inside the course folder."""
    session = current()
    if session.hidden:
        return
    name = f"{session.sheet.lesson}.json"
    if not (path := hidden_file(name)):
        raise FileNotFoundError(
            f"No folder above {Path.cwd()} holds hidden/{name}: run autograde release."
        )
    session.hidden = INSTALLED.load_keys(path)
