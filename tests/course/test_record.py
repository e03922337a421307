"""Whatever is done to a course, and in whatever order, its totals are those of a simple model."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from autograde.course.record import Record
from autograde.judge.catalog import INSTALLED
from tests.course.staff import (
    FILE,
    LESSON,
    OTHER_QUESTION,
    PARTLY,
    PARTLY_MARKS,
    QUESTION,
    autograde,
    give_mark,
    grades,
    new_course,
    saved,
    solved,
)
from tests.editions.authoring import edit, region
from tests.lms.downloads import Person, blackboard_zip

POLICY = f"""time_zone = "America/New_York"
late_penalty = 25
[assignments.{LESSON}]
without = ["{OTHER_QUESTION}"]
deadline = 2026-03-02
"""
# By the day of March on which it comes: its changes, its automatic points, and its written answer.
ATTEMPTS = {1: (PARTLY, 7, "First."), 2: ({}, 10, "Second."), 3: (PARTLY, 7, "Second.")}
VIEWS = ["gradebook.db", "grades.csv", "results", "feedback", "autograded", "submitted", "source"]
STUDENTS = st.sampled_from("12")
DOWNLOADS = st.dictionaries(STUDENTS, st.sampled_from(list(ATTEMPTS)), min_size=1)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course = new_course(self.folder, POLICY)
        self.last, self.marks, self.adjusted = {}, {}, dict.fromkeys("12", 0)

    def teardown(self):
        shutil.rmtree(self.folder)

    def run(self, *args, expect=0):
        return autograde(*args, "--course", self.course, expect=expect)

    def download(self, days):
        people = []
        for id, day in days.items():
            book = solved(changes=ATTEMPTS[day][0] | {QUESTION: ATTEMPTS[day][2]})
            people.append(Person(id, "Made-up", id, {FILE: saved(book)}, datetime(2026, 3, day, 9)))
            self.last[id] = max(day, self.last.get(id, 0))
        return blackboard_zip(self.folder / "download.zip", people)

    @initialize(one=st.sampled_from([1, 2, 3]), two=st.sampled_from([1, 2, 3]))
    def begin(self, one, two):
        self.grade({"1": one, "2": two})
        self.mark("1", 2)

    @rule(days=DOWNLOADS)
    def grade(self, days):
        self.run("grade", self.download(days), "--jobs", 1)

    @rule(days=DOWNLOADS, commits=st.integers(1, 2))
    def grade_and_be_stopped(self, days, commits):
        commit, left = Record.commit, iter(range(commits))

        def fatal(record):
            if next(left, None) is None:
                raise KeyboardInterrupt
            commit(record)

        with patch.object(Record, "commit", fatal):
            self.run("grade", self.download(days), "--jobs", 1, expect=130)
        self.grade(days)

    @rule(id=STUDENTS, mark=st.sampled_from([0, 1.5, 2]))
    def mark(self, id, mark):
        give_mark(self.course, f"u_{id}", QUESTION, mark, f"Number {id}, at {self.last[id]}.")
        self.marks[id, ATTEMPTS[self.last[id]][2]] = mark
        self.run("report")

    @rule(id=STUDENTS, by=st.sampled_from([-1, 0.5]))
    def adjust(self, id, by):
        self.run("adjust", f"u_{id}", "--assignment", LESSON, f"--by={by}", "--reason", "Made up.")
        self.adjusted[id] += by

    @rule(names=st.sets(st.sampled_from(VIEWS), min_size=1))
    def delete_views(self, names):
        for path in (self.course / name for name in names):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        assert "moved" not in self.run("report")

    @rule()
    def upgrade_to_another_wording(self):
        text = self.course / "lessons" / "linear_layer" / "lesson.md"
        if not text.exists():
            self.run("new", LESSON)
            for name in INSTALLED.sheet(LESSON).points.keys() - PARTLY_MARKS.keys():
                edit(text, region(text, name), "")  # as in the edition that the course released
        text.write_text(text.read_text("utf-8") + "\nOne more sentence.\n", "utf-8")
        said = self.run("upgrade", "--yes")
        assert "changes the text" in said
        assert "moved" not in said

    @invariant()
    def totals_are_the_models(self):
        expected = {}
        for id, day in self.last.items():
            _, points, answer = ATTEMPTS[day]
            mark, penalty = self.marks.get((id, answer)), 3 * (day == 3)
            total = max(0, points + (mark or 0) - penalty + self.adjusted[id])
            expected[f"u_{id}"] = None if mark is None else total
        assert grades(self.course) == expected


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=5,
    stateful_step_count=8,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
