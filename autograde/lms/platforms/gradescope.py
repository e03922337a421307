"""Gradescope: an export of submissions, described by its submission_metadata.yml."""

import base64
import re
from collections import defaultdict
from datetime import datetime
from typing import Any

import yaml

from autograde.lms.archive.entries import read_text
from autograde.lms.claims import Claim, Level, Sorting
from autograde.lms.export_job import ExportJob
from autograde.lms.records import MB, PlatformError, Student

METADATA = "submission_metadata.yml"


class _Loader(yaml.CBaseLoader):
    """Reads every value as text, so that an unquoted id keeps its leading zeros."""


def _binary(_: _Loader, node: yaml.Node) -> str:
    return base64.b64decode(node.value).decode(errors="replace")


_Loader.add_constructor("!binary", _binary)
_Loader.add_constructor("tag:yaml.org,2002:binary", _binary)


def read(level: Level, sorting: Sorting) -> list[Claim] | None:
    if METADATA not in level.items:
        return None
    submissions = _load(level)
    others = level.items.keys() - submissions.keys() - {METADATA}
    sorting.leave(level, others, f"{METADATA} does not list it")
    emails = defaultdict(set)
    for facts in submissions.values():
        for person in facts[":submitters"]:
            emails[person[":sid"]].add(person[":email"])
    claims = []
    for item, facts in submissions.items():
        people = facts[":submitters"]
        students = tuple(_student(person, len(emails[person[":sid"]]) > 1) for person in people)
        if students and all(student.id for student in students):
            claims.append(_claim(level, item, facts, students))
        elif item in level.items:
            sorting.leave(level, [item], "Gradescope gives no id or email for its student")
    return claims


def _load(level: Level) -> dict[str, dict[str, Any]]:
    try:
        submissions = yaml.load(read_text(level.items[METADATA][0], 500 * MB), _Loader)
        for facts in submissions.values():
            facts[":submitters"] = [
                {key: _text(person.get(key, "")) for key in (":sid", ":name", ":email")}
                for person in facts.get(":submitters") or []
            ]
    except (PlatformError, yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise PlatformError(f"its {METADATA} is damaged ({cause})") from error
    return submissions


def _text(value: str) -> str:
    return "" if value in ("~", "null") else value.strip()


def _student(person: dict[str, str], sid_is_shared: bool) -> Student:
    """Students can type their own id, so two may have the same one. Emails are unique."""
    sid = "" if sid_is_shared else person[":sid"]
    return Student(sid or person[":email"], person[":name"], person[":email"])


def _claim(level: Level, item: str, facts: dict[str, Any], students: tuple[Student, ...]) -> Claim:
    claim = Claim(students)
    if item in level.items:
        claim.files = level.files(item, str(facts.get(":original_filename", "")))
    created = str(facts.get(":created_at", ""))
    try:
        claim.submitted = datetime.strptime(_whole_seconds(created), "%Y-%m-%d %H:%M:%S %z")
    except ValueError:
        claim.notes.append(f"The time of submission, {created!r}, cannot be read.")
    return claim


def _whole_seconds(time: str) -> str:
    return re.sub(r"\.\d+", "", time)


def write(job: ExportJob) -> None:
    job.write_totals()
    job.report("", "Gradescope imports no scores: they reach it through the hosted autograder.")
