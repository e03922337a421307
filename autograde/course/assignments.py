"""From the settings to assignments: their lessons, points and deadlines."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, tzinfo

from autograde.course.files import CourseError
from autograde.course.settings import Options, Settings, unknown
from autograde.judge import catalog
from autograde.judge.answer_key import Sheet
from autograde.judge.authoring.exercise import TAGS, module_of


@dataclass(frozen=True)
class Assignment:
    name: str
    sheets: list[Sheet]  # with this course's points and hints
    deadline: datetime | None  # all times are in UTC
    listed: dict[str, datetime]  # the extensions in course.toml
    late_penalty: float
    grace: timedelta
    closed: bool | None  # None leaves it to the deadlines
    zone: tzinfo  # whose calendar counts the days
    count_drafts: bool
    granted: dict[str, datetime] = field(default_factory=dict)  # extensions from the platform

    @property
    def lessons(self) -> list[str]:
        return [sheet.lesson for sheet in self.sheets]

    @property
    def maximum(self) -> float:
        return round(sum(sum((s.points | s.questions).values()) for s in self.sheets), 2)

    @property
    def auto_maximum(self) -> float:
        return round(sum(sum(sheet.points.values()) for sheet in self.sheets), 2)

    @property
    def extended(self) -> list[str]:
        """The students whose deadline is later than the class's."""
        return sorted(s for s in {*self.listed, *self.granted} if self.due(s) != self.deadline)

    def due(self, student: str) -> datetime | None:
        times = self.deadline, self.listed.get(student), self.granted.get(student)
        return self.deadline and max(filter(None, times))

    def is_closed(self, now: datetime) -> bool:
        if self.closed is not None or not self.deadline:
            return bool(self.closed)
        return all(self.days_late(student, now) for student in ["", *self.extended])

    def days_late(self, student: str, submitted: datetime | None) -> int:
        """A deadline includes its minute. A day ends at the same time on the next day's clock."""
        deadline = self.due(student)
        if not submitted or not deadline:
            return 0
        times = [time.replace(second=0, microsecond=0) for time in (deadline, submitted)]
        if times[1] <= times[0] + self.grace:
            return 0
        due, came = (time.astimezone(self.zone).replace(tzinfo=None) for time in times)
        return max(1, math.ceil((came - due) / timedelta(days=1)))

    def in_words(self, time: datetime) -> str:
        local = time.astimezone(self.zone)
        return f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"

    def deadlines(self, penalised: Collection[str] | None = None) -> list[str]:
        """Each as it was understood, and with the students who lost points to it, how many."""
        if not self.deadline:
            return []
        cost = f"{self.late_penalty:g}% a day late" if self.late_penalty else "no late penalty"
        lines = [f"Due {self.in_words(self.deadline)}, with {cost}."]
        own = {student: due for student in self.extended if (due := self.due(student))}
        lines += [f"{id} has until {self.in_words(due)}." for id, due in own.items()]
        if penalised is None:
            return lines
        counts = [len(set(penalised) - own.keys()), *(int(id in penalised) for id in own)]
        return [f"{line} Penalised: {count}." for line, count in zip(lines, counts, strict=True)]


def assignments(settings: Settings) -> dict[str, Assignment]:
    groups = {name: _lessons(name, options) for name, options in settings.assignments.items()}
    for lesson in catalog.lesson_names():
        owners = [name for name, lessons in groups.items() if lesson in lessons]
        if len(owners) > 1:
            raise CourseError(f"course.toml: {lesson} is in both {owners[0]} and {owners[1]}.")
        if not owners and groups.setdefault(lesson, [lesson]) != [lesson]:
            raise CourseError(f"course.toml: the assignment {lesson} does not hold that lesson.")
    ordered = sorted(groups.items(), key=lambda group: group[1])
    return {name: _assignment(name, lessons, settings) for name, lessons in ordered}


def _lessons(name: str, options: Options) -> list[str]:
    names = list(catalog.lesson_names())
    spellings = {s: n for n in names for s in (n, module_of(n), n[:2], n[:2].lstrip("0"))}
    if not options.lessons and name not in names:
        raise CourseError(f'course.toml: [assignments.{name}] needs lessons, such as ["01", "02"].')
    found = set()
    for given in options.lessons or [name]:
        spelling = str(given).strip().lower().removesuffix(".ipynb")
        if spelling not in spellings:
            raise unknown("the course", given, names)
        found.add(spellings[spelling])
    lessons = sorted(found)
    if lessons != names[names.index(lessons[0]) :][: len(lessons)]:
        raise CourseError(
            f"course.toml: the lessons of {name} must be consecutive, or its zip would have to "
            "hold the answers of those in between."
        )
    return lessons


def _assignment(name: str, lessons: list[str], settings: Settings) -> Assignment:
    options = settings.options(name)
    points = _points(name, lessons, options)
    sheets = [
        replace(
            sheet,
            points={id: points.get(id, 0) for id in sheet.points},
            questions={id: points[id] for id in sheet.questions if id in points},
            hints={id: steps[: options.hints] for id, steps in sheet.hints.items()},
        )
        for sheet in map(catalog.sheet, lessons)
    ]

    def in_utc(moment: datetime) -> datetime:
        if not moment.tzinfo and not settings.time_zone:
            raise CourseError(f"course.toml: the deadline of {name} needs a time_zone at the top.")
        local = moment.replace(tzinfo=moment.tzinfo or settings.time_zone)
        # When the clocks change, an hour has two readings: students get the later.
        return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))

    if options.extensions and not options.deadline:
        raise CourseError(f"course.toml: {name} has extensions, but no deadline.")
    for student, moment in options.extensions.items():
        if options.deadline and in_utc(moment) < in_utc(options.deadline):
            raise CourseError(
                f"course.toml: the extension of {student}, {moment:%Y-%m-%d %H:%M}, ends before "
                f"the deadline of {name}, {options.deadline:%Y-%m-%d %H:%M}. Mend it, or remove it."
            )
    return Assignment(
        name,
        sheets,
        in_utc(options.deadline) if options.deadline else None,
        {student: in_utc(moment) for student, moment in options.extensions.items()},
        options.late_penalty,
        timedelta(minutes=options.grace_minutes),
        options.closed,
        settings.time_zone or (options.deadline.tzinfo if options.deadline else None) or UTC,
        options.count_drafts,
    )


def _points(name: str, lessons: list[str], options: Options) -> dict[str, float]:
    """Of each exercise and question that is marked."""
    exercises = {id: e for lesson in lessons for id, e in catalog.lesson(lesson).exercises.items()}
    questions = {id: p for lesson in lessons for id, p in catalog.sheet(lesson).questions.items()}
    for lesson in lessons:
        if list(catalog.lesson(lesson).exercises) != list(catalog.sheet(lesson).keys):
            raise CourseError(f"The exercises of {lesson} have changed: run autograde build.")
    for tag in set(options.tags or ()) - set(TAGS):
        raise unknown("the list of tags", tag, list(TAGS))
    for id in {*(options.exercises or ()), *options.without, *options.points}:
        if id not in exercises and id not in questions:
            raise unknown(f"the assignment {name}", id, [*exercises, *questions])
    everything = options.tags is None and options.exercises is None
    chosen = {
        id: float(exercise.points)
        for id, exercise in exercises.items()
        if everything or exercise.tag in (options.tags or ()) or id in (options.exercises or ())
    } | (questions if options.written else {})
    points = {
        id: options.points.get(id, p) for id, p in chosen.items() if id not in options.without
    }
    if not points:
        raise CourseError(f"course.toml: nothing is left to mark in {name}.")
    return _scaled(name, points, options.total) if options.total else points


def _scaled(name: str, points: dict[str, float], total: float) -> dict[str, float]:
    """In hundredths that add up exactly, so that every card and gradebook shows the same."""
    exact = {id: 100 * total * p / sum(points.values()) for id, p in points.items()}
    cents = {id: math.floor(share + 1e-9) for id, share in exact.items()}
    spare = round(100 * total) - sum(cents.values())
    for id in sorted(exact, key=lambda id: cents[id] - exact[id])[:spare]:
        cents[id] += 1
    if min(cents.values()) < 2:
        raise CourseError(f"course.toml: a total of {total:g} is too small to share out in {name}.")
    return {id: share / 100 for id, share in cents.items()}
