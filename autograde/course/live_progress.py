"""A learner's progress, kept up with their saved notebooks while a server runs.

The checks run in another process, which is this module, so that asking never waits for them.
"""

import json
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from autograde.course.files import digest
from autograde.course.learner_folder import Place, places
from autograde.submission.cells import Unreadable
from autograde.submission.read.files import read_cells

Work = tuple[str, Path, str]  # a lesson, its notebook, and a digest of the code that it runs


@dataclass(frozen=True)
class Checked:
    statuses: dict[str, str] = field(default_factory=dict)  # by exercise
    cause: str = ""  # why there are none


@dataclass(frozen=True)
class LessonProgress:
    place: Place
    checked: Checked | None  # None until the file, as it now is, has been checked


class LiveProgress:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._files: object = None
        self._places: list[Place] = []
        self._checked: dict[Work, Checked] = {}
        self._worker: threading.Thread | None = None

    def now(self) -> list[LessonProgress]:
        """Returns at once, and sets about what has changed."""
        with self._lock:
            if (files := _stamps(self.folder.glob("*.ipynb"))) != self._files:
                self._files, self._places = files, places(self.folder)
            found = [(p, _work(p.lesson, p.path) if p.path else None) for p in self._places]
            due = [work for _, work in found if work and work not in self._checked]
            if due and not (self._worker and self._worker.is_alive()):
                self._worker = threading.Thread(target=self._check, args=[due], daemon=True)
                self._worker.start()
            return [
                LessonProgress(place, self._checked.get(work) if work else Checked())
                for place, work in found
            ]

    def forget_faults(self) -> None:
        """They may have been the machine's."""
        with self._lock:
            self._checked = {w: each for w, each in self._checked.items() if not each.cause}

    def _check(self, due: list[Work]) -> None:
        words = [str(word) for lesson, path, _ in due for word in (lesson, path)]
        command, left = [sys.executable, "-P", "-m", __name__, *words], list(due)
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
            ) as process,
        ):
            for line in process.stdout or ():
                self._keep(left.pop(0), Checked(**json.loads(line)))
            process.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        if left:  # the others get their turn when next asked for
            advice = "Reload this page to try again."
            self._keep(left[0], Checked(cause=f"The checks stopped ({said or 'killed'}). {advice}"))

    def _keep(self, work: Work, checked: Checked) -> None:
        if _work(*work[:2]) == work:  # or else it was saved again meanwhile
            with self._lock:
                self._checked[work] = checked


def _stamps(paths: Iterable[Path]) -> str:
    """It changes when any of these files does."""
    stamps = []
    for path in sorted(paths):
        with suppress(OSError):
            facts = path.stat()
            stamps.append((path, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size))
    return repr(stamps)


def _work(lesson: str, path: Path) -> Work:
    """New outputs or prose do not call for new checks. An edit to the learner's modules does."""
    code, home = _code(path, _stamps([path])), path.parent
    packages = (home / name for name in set(re.findall(r"\b(?:from|import) +(\w{1,80})", code)))
    modules = [*home.glob("*.py"), *(p for each in packages for p in each.glob("**/*.py"))]
    return lesson, path, digest(code, _stamps(modules))


@lru_cache(maxsize=32)
def _code(path: Path, stamp: str) -> str:
    with suppress(Unreadable):
        return "\0\n".join(cell.source for cell in read_cells(path).cells if cell.kind == "code")
    return ""


def _main(words: list[str]) -> None:
    from autograde.course.checking import check_lessons

    for result in check_lessons(dict(zip(words[::2], map(Path, words[1::2]), strict=True))):
        statuses = {verdict.id: verdict.status for verdict in result.exercises}
        print(json.dumps({"statuses": statuses, "cause": result.unreadable or ""}), flush=True)


if __name__ == "__main__":
    _main(sys.argv[1:])
