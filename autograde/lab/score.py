"""The last cell: what the notebook scores as it would be handed in, and what it still lacks."""

from pathlib import Path

from autograde.judge import card
from autograde.judge.catalog import INSTALLED
from autograde.judge.scoring.marking import SECOND_TRY
from autograde.judge.scoring.verdict import Verdict, listed
from autograde.lab import outline
from autograde.lab.checking import verdict_on
from autograde.lab.display import Shown, explaining, show
from autograde.lab.executed import EXECUTED
from autograde.lab.finding import damaged
from autograde.lab.lending import answers_in_place
from autograde.lab.next_lesson import next_lesson
from autograde.lab.saved import judge_saved, saved_program
from autograde.lab.session import Session, current, on_colab, under_nbgrader
from autograde.lab.this_notebook import as_handed_in, is_older, with_its_items
from autograde.submission.cells import Document
from autograde.submission.slicer import Program


def summary() -> None:
    """Score the saved notebook on the public checks, and say where this kernel differs from it."""
    if under_nbgrader():
        return
    with explaining(), answers_in_place(session := current()):
        if found := as_handed_in(session):
            _of_document(session, found.document, Path(found.path.name))
        else:
            _of_kernel(session)


def _of_document(session: Session, document: Document, path: Path) -> None:
    sheet = session.sheet
    blank = outline.unanswered(sheet, document)
    if is_older(document, sheet):
        sheet = with_its_items(sheet, document)
        labels = {label for cell in document.cells for label in cell.labels}
        blank = [n for n in blank if f"prompt-{list(sheet.questions)[n - 1]}" in labels]
    program = saved_program(document, sheet)
    names = [name for name, points in sheet.points.items() if points]
    verdicts = [judge_saved(session, program, name, sheet, path)[0] for name in names]
    notes = [
        f"The saved `{name}` cannot be run: {problem.message}, in `{problem.text.strip()}`."
        for name in sheet.keys
        if (problem := program.problem(name))
    ]
    notes += _differences(session, verdicts, document, program)
    notes += [f"The cell for question {number} is not filled in." for number in blank]
    pasted = {
        name
        for name in names
        if any(statement.binds & sheet.earlier.keys() for statement in program.needed(name))
    }
    title = "This notebook, as it is on the screen" if on_colab() else f"The saved file, {path}"
    _show(session, title, verdicts, notes, pasted)


def _of_kernel(session: Session) -> None:
    names = [name for name, points in session.sheet.points.items() if points]
    if on_colab():
        why = "Colab did not send the notebook, so this scores only the cells that have been run."
    elif broken := damaged(session.sheet.lesson, session.folder):
        path, cause = next(iter(broken.items()))
        why = f"{path.name} cannot be read. {cause} Save, and run this cell again."
    else:
        why = "The notebook's file was not found in this folder, so what it holds is not known."
    doubts = [text for name in names for text in EXECUTED.doubts(name, session.namespace)]
    verdicts = [verdict_on(session, name) for name in names]
    notes = [why, *dict.fromkeys(doubts)]
    _show(session, "The functions in this running notebook", verdicts, notes, set())


def _show(
    session: Session, title: str, verdicts: list[Verdict], notes: list[str], pasted: set[str]
) -> None:
    """`notes` are things to put right. `pasted` answers call a copy of an earlier function."""
    sheet, failing = session.sheet, [v for v in verdicts if v.status != "passed"]
    score = round(sum(v.score for v in verdicts), 2)
    most = round(sum(v.max_score for v in verdicts), 2)
    tint = card.GREEN if score == most and not notes else card.AMBER
    lines = [f"`{v.id}`: {v.headline}, {card.points(v.score, v.max_score)}" for v in verdicts]
    lines += notes
    if retried := [v.id for v in failing if SECOND_TRY in v.message or v.id in pasted]:
        lines.append(
            f"The grader also tries {listed(retried)} with correct versions of the earlier "
            "functions, so your mark may be higher than this."
        )
    if lacking := session.lacking(sheet.earlier, session.namespace):
        lines.append(
            f"This notebook still needs your {listed(lacking)}, as its set-up cell explains. An "
            "answer that calls them can fail here and yet earn its marks: the grader has its own."
        )
    if sheet.answers and sheet.questions:
        lines.append('For a model answer, run `solution("question 1")`.')
    if on_colab():
        lines.append(
            "To hand in from Colab, choose File, Download, Download .ipynb, and send that file."
        )
    onward, points = next_lesson(session), card.points(score, most)
    html = card.box(tint, title, "".join(map(card.paragraph, lines)) + (onward.html or ""), points)
    show(Shown("\n".join([f"{title}: {points}", *lines, onward.text]), html))


def _differences(
    session: Session, verdicts: list[Verdict], document: Document, program: Program
) -> list[str]:
    """Either may be the newer: an edit can be run and not saved, or saved and not run."""
    namespace, notes = session.namespace, []
    scored = "The notebook" if on_colab() else "The saved file"
    for saved in verdicts:
        name = saved.id
        if EXECUTED.doubts(name, namespace):
            if not program.problem(name):
                notes.append(
                    f"Your last edit to `{name}`, or to something that it uses, did not take "
                    f'effect here, and may not be what was scored. `check("{name}")` says why.'
                )
            continue
        if name not in namespace:
            continue  # nothing has been run that could differ
        is_edited = bool(EXECUTED.absent(name, namespace, document))
        trains = INSTALLED.lesson(session.sheet.lesson).exercises[name].tiers
        if trains and not is_edited and name not in session.checked:
            continue  # the same code is not worth a second training run
        here = verdict_on(session, name)
        is_begun = saved.status == "not_attempted" and here.status != "not_attempted"
        if here.credit > saved.credit or is_begun:
            notes.append(
                f"{scored} lacks the `{name}` that you have here. {_mend()} If that does not "
                "help, the answer relies on a cell that has since changed."
            )
        elif here.credit < saved.credit or is_edited:
            earns = card.points(here.score, saved.max_score)
            notes.append(
                f"{scored} and the kernel differ on `{name}`: the one that was last run here "
                f"earns {earns}. {_mend()}"
            )
    return notes


def _mend() -> str:
    return f"Run its cells, {'' if on_colab() else 'save, '}and run this cell again."
