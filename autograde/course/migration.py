"""The one way from format 1 to format 2. It reads the old files, and changes none of them.

Format 1 kept its notebooks in `hidden/` and `source/`, each hand-in in `handins/`, its last files
in `submitted/`, their results in `results/`, and people's marks in nbgrader's gradebook.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from autograde.build import code, notebook
from autograde.build.edition import Edition, Item, Json, Text
from autograde.course import files, rows
from autograde.course.course import Course
from autograde.course.files import CourseError, Folder
from autograde.course.formgrader import entered
from autograde.course.intake import introduce, owners
from autograde.course.nbgrader_db import gradebook
from autograde.course.people import handle
from autograde.course.scores import answer_digest
from autograde.course.totals import Totals
from autograde.judge.authoring.exercise import module_of
from autograde.lms import Student
from autograde.submission.handed_out import TITLE

HELD_BEFORE = ("unreadable", "unmarked", "ungraded")
STOOD = "it stood before the course was upgraded"


def _masters(folder: Folder) -> list[Path]:
    return sorted(folder.hidden.glob("[0-9][0-9]*.ipynb"))


def is_format_1(folder: Folder) -> bool:
    return bool(_masters(folder))


def migrate(course: Course) -> None:
    """Fill the course's record, which is empty."""
    folder, record = course.folder, course.record
    handed_out = {}
    for path in _masters(folder):
        edition, points = _edition(course, path)
        released = record.add(rows.Released(edition))
        handed_out[path.stem] = record.add(rows.HandedOut(path.stem, released.seq, points))
    hand_ins = defaultdict(list)
    for old in map(files.read_json, sorted(folder.root.glob("handins/*/*.json"))):
        hand_ins[old["marked_as"], old["assignment"]].append(old)
        record.add(rows.Shown(old["folder"], old["assignment"]))
    if hand_ins and not folder.gradebook.exists():
        raise CourseError(f"{folder.gradebook} is missing, and held people's marks: put it back.")
    lessons = _take_hand_ins(course, hand_ins, handed_out) if folder.gradebook.exists() else {}
    for old in map(files.read_json, sorted(folder.root.glob("handins/*.json"))):
        covered = tuple(n for name in old["assignments"] for n in lessons.get(name, ()))
        record.add(rows.DownloadNotes(old["download"], covered, tuple(old["notes"])))
    course.changed()
    for assignment in course.assignments.values():
        record.add(rows.Applied(assignment.first, assignment.deadline, assignment.late_penalty))
        for total in Totals(course, assignment):
            for hold in total.standing.holds if total.standing.auto is not None else ():
                if not any(each.kind in HELD_BEFORE for each in total.standing.holds):
                    at = total.person.subject, assignment.first
                    record.add(rows.Accepted(*at, hold.kind, hold.about, True, STOOD))


def clear_away(folder: Folder) -> None:
    """Once the record has all that these said."""
    if not is_format_1(folder):
        return
    hand_ins = folder.root / "handins"
    for path in [*hand_ins.glob("*.json"), *hand_ins.glob("*/*.json")]:
        path.unlink()
    for path in [*hand_ins.glob("*/"), hand_ins]:
        with suppress(OSError):  # someone's own files keep their folder
            path.rmdir()
    for path in _masters(folder):
        path.unlink()


def _cells(path: Path) -> list[Json]:
    cells = json.loads(path.read_bytes())["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def _edition(course: Course, master: Path) -> tuple[Edition, dict[str, float]]:
    """With the points that it was handed out with. What the folder lacks is the installed one's."""
    lesson, materials = master.stem, course.materials
    now = (
        notebook.edition(materials, lesson) if lesson in materials.catalog.lesson_names() else None
    )
    source = next(course.folder.root.glob(f"source/*/{lesson}.ipynb"), None)
    full = {cell["id"]: cell["source"] for cell in _cells(source)} if source else {}
    cells = {cell["id"]: cell for cell in _cells(master)}
    marks = {id: cell["metadata"].get("nbgrader", {}) for id, cell in cells.items()}
    parts: list[Text | Item] = []
    points: dict[str, float] = {}
    for id, cell in cells.items():
        if not marks[id].get("solution"):
            if not id.startswith(("check-", "prompt-", "unmarked-")):
                parts.append(Text(id, cell["cell_type"], cell["source"], locked=bool(marks[id])))
            continue
        if cell["cell_type"] == "code":
            name, given = id, marks[f"check-{id}"].get("points")
            body = re.search(r"(?s)BEGIN SOLUTION\n(.*)\n *### END", full.get(id, ""))
            head = cell["source"].removesuffix(f"\n{code.STUB}")
            item = Item(
                id,
                "function",
                given or 1,
                (id, f"check-{id}"),
                head,
                body[1] if body else "",
                "core",
            )
        else:
            name, given = id.removeprefix("question-"), marks[id]["points"]
            answer, _, rubric = full.get(id, "").partition("\n\n**Rubric.**\n\n")
            prompt = TITLE.sub("", cells[f"prompt-{name}"]["source"])
            item = Item(
                name, "written", given, (f"prompt-{name}", id), prompt, answer, rubric=rubric
            )
        if same := now and now.items.get(name):
            item = replace(item, tag=same.tag, hints=same.hints, answer=item.answer or same.answer)
            item = (
                replace(item, points=same.points) if _is_reweighted(course, name, given) else item
            )
        parts.append(item)
        points |= {name: float(given)} if given else {}
    if now:  # the questions that the course had switched off
        off = [q for q in now.of_kind("written") if q.id not in points and _is_off(course, q.id)]
        parts[-2:-2] = off
    figures = source and source.parent / "autograde" / "lessons" / module_of(lesson) / "figures.py"
    drawn = figures.read_text(encoding="utf-8") if figures and figures.exists() else ""
    earlier = re.findall(r'lab\.earlier\("(\w+)"\)', cells["setup"]["source"])
    homes = materials.homes(materials.lessons_before(lesson))
    # The first edition's figures took this type from a module that has moved.
    drawn = drawn.replace("autograde.judge.probe", "autograde.judge.authoring.probe")
    edition = Edition(
        lesson, tuple(parts), {n: homes[n] for n in earlier}, drawn or (now.figures if now else "")
    )
    return edition, points


def _is_reweighted(course: Course, item: str, given: float | None) -> bool:
    """Whether the settings may have changed the points that an item's cell shows."""
    options = course.settings.assignments.values()
    return not given or any(each.total or item in each.points for each in options)


def _is_off(course: Course, question: str) -> bool:
    options = course.settings.assignments.values()
    return not course.settings.written or any(
        not o.written or question in o.without for o in options
    )


def _take_hand_ins(
    course: Course,
    hand_ins: dict[tuple[str, str], list[dict[str, Any]]],
    handed_out: dict[str, rows.HandedOut],
) -> dict[str, list[str]]:
    """Gives each assignment's lessons."""
    lessons = defaultdict(list)
    with gradebook(course.folder.gradebook, writing=False) as book:
        join = "notebook n join assignment a on a.id = n.assignment_id"
        for name, lesson in book.db.execute(f"select a.name, n.name from {join} order by n.name"):
            lessons[name].append(lesson)
        maximum = "(select max_score from grade_cells where id = t.cell_id)"
        grades = entered(book, "grade", f"t.manual_score, t.extra_credit, {maximum}, t.id")
        comments = entered(book, "comment", "t.manual_comment")
        seen = {}
        if book.db.execute(
            "select 1 from sqlite_master where name = 'autograde_marked'"
        ).fetchone():
            seen = {row["id"]: row for row in book.db.execute("select * from autograde_marked")}
    for at, members in hand_ins.items():
        members.sort(key=lambda old: old["folder"] != old["marked_as"])
        results = {n: files.read_json(course.folder.result(at[0], n)) for n in lessons[at[1]]}
        entry = _attempt(course, members, results, handed_out)
        for (lesson, cell), (flagged, manual, extra, most, id) in grades[at].items():
            item = cell.partition("-")[2]
            comment = comments[at].get((lesson, cell if cell.startswith("q") else item), (0, None))[
                1
            ]
            answer = results[lesson]["written" if cell.startswith("q") else "code"].get(item, "")
            last = seen.get(id)
            outdated = flagged and last and last["mark"] == repr((manual, comment))
            outdated = outdated and last and last["marked"] != last["shown"] and answer
            if manual is not None or extra or comment:
                shares = None if manual is None else manual / most, (extra or 0) / most
                given = "an earlier one" if outdated else answer_digest(answer)
                course.record.add(
                    rows.Marked(entry, lesson, item, given, *shares, comment or "", "format 1")
                )
    return lessons


def _attempt(
    course: Course,
    members: list[dict[str, Any]],
    results: dict[str, dict[str, Any]],
    handed_out: dict[str, rows.HandedOut],
) -> str:
    record, lead, first = course.record, members[0], min(results)
    origin, time = lead["origin"], lead["submitted"] and datetime.fromisoformat(lead["submitted"])
    students = tuple(Student(old["student"], old["name"], old["email"]) for old in members)
    entry, known = owners(students, origin, first)
    if origin["platform"] == "moodle" and (time or lead["email"] or lead["name"] != origin["name"]):
        handles = tuple(handle("moodle", student.id, first) for student in students)
        record.add(rows.Members(entry, handles))
        for own, student in zip(handles, students, strict=True):
            emails = [handle("email", student.email)] * bool(student.email)
            record.add_new(rows.Known(tuple(sorted([own, *emails])), student.name))
    picks, mends, written = {}, {}, 0.0
    submitted = course.folder.step("submitted", lead["folder"], lead["assignment"])
    for lesson, result in results.items():
        if not result["file"]:
            continue
        # Stock nbgrader's files were graded where they lay, under the students' own names.
        copies = [path for path in sorted(submitted.rglob("*")) if path.is_file()]
        copy = next((p for p in copies if files.digest(p.read_bytes()) == result["content"]), None)
        if copy:
            record.store(copy.read_bytes())
            written = max(written, copy.stat().st_mtime)
        pick = rows.Pick(result["file"], result["content"], result["unreadable"] or "")
        picks[lesson] = pick
        if result["replaces"]:
            mends[lesson] = replace(pick, replaces=result["replaces"])
            picks[lesson] = rows.Pick(pick.name, result["replaces"], "Format 1 did not keep it.")
        if not pick.cause:
            _results(course, result, handed_out[lesson])
    serials = re.findall(rf"_{re.escape(lead['student'])}_(\d+)_", str(origin.get("uploads", "")))
    attempt = rows.Attempt(
        *(entry, introduce(course, known), tuple(results), "format 1", origin),
        *({pick.name: pick.file for pick in (picks | mends).values()}, picks, tuple(lead["notes"])),
        time=time or None,
        late_flag=lead["late_flag"],
        serial=max(map(int, serials), default=0),
        modified=(written,),
    )
    record.add(attempt)
    if mends:
        record.add(replace(attempt, picks=mends, by_staff=True))
    return entry


def _results(course: Course, result: dict[str, Any], handed_out: rows.HandedOut) -> None:
    file, form = result["content"], "script" if result["file"].endswith(".py") else "notebook"
    notes = tuple(result["notes"])
    hit_limit = any(re.match("Code in cell .* was left out", note) for note in notes)
    course.record.add_new(
        rows.Reading(
            file,
            result["lesson"],
            handed_out.seq,
            form,
            result["code"],
            result["written"],
            notes,
            hit_limit,
        )
    )
    for verdict in result["exercises"]:
        judged = file, verdict["id"], "format 1", verdict["credit"], json.dumps(verdict)
        course.record.add_new(rows.Judged(*judged, unprotected=tuple(result["unprotected"])))
