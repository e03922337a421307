"""Lessons that a reader may pass over, and that are then not what they have to do next."""

from collections.abc import Mapping

from autograde.judge.catalog import INSTALLED


def skipped(statuses: Mapping[str, Mapping[str, str]]) -> set[str]:
    """Those whose entry check passes, or that have one and were left for a later lesson.

    `statuses` are by lesson and exercise. A lesson that is begun past that check is being done.
    """
    found = set()
    for lesson, own in statuses.items():
        exercises = INSTALLED.lesson(lesson).exercises
        entry = own.keys() & {name for name, each in exercises.items() if each.is_entry_check}
        begun = {name for name, status in own.items() if status != "not_attempted"}
        later = (s for other in statuses if other > lesson for s in statuses[other].values())
        has_passed = any(own[name] == "passed" for name in entry) and begun <= entry
        if entry and (has_passed or any(status != "not_attempted" for status in later)):
            found.add(lesson)
    return found
