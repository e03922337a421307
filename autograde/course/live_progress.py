"""A learner's progress, kept up with their saved notebooks while a server runs.

The checks run in another process, which is this module, so that asking never waits for them.
"""

import json
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from autograde.course.files import digest
from autograde.course.learner_folder import Place, places
from autograde.submission.cells import Unreadable
from autograde.submission.read.files import read_cells

Work = tuple[str, Path, str]  # a lesson, its notebook, and a digest of the code in that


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
        self._found: list[tuple[Place, Work | None]] = []
        self._checked: dict[Work, Checked] = {}
        self._worker: threading.Thread | None = None

    def now(self) -> list[LessonProgress]:
        """Returns at once, and sets about what has changed."""
        with self._lock:
            if (files := self._listing()) != self._files:
                found = places(self.folder)
                self._found = [(p, _work(p.lesson, p.path) if p.path else None) for p in found]
                self._files = files
            due = [work for _, work in self._found if work and work not in self._checked]
            if due and not (self._worker and self._worker.is_alive()):
                self._worker = threading.Thread(target=self._check, args=[due], daemon=True)
                self._worker.start()
            return [
                LessonProgress(place, self._checked.get(work) if work else Checked())
                for place, work in self._found
            ]

    def forget_faults(self) -> None:
        """They may have been the machine's."""
        with self._lock:
            self._checked = {w: each for w, each in self._checked.items() if not each.cause}

    def _listing(self) -> dict[Path, tuple[int, ...]]:
        files: dict[Path, tuple[int, ...]] = {}
        for path in self.folder.glob("*.ipynb"):
            with suppress(OSError):
                facts = path.stat()
                files[path] = facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size
        return files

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


def _work(lesson: str, path: Path) -> Work:
    """Saving a notebook with new outputs or prose does not call for new checks."""
    code = []
    with suppress(Unreadable):
        code = [cell.source for cell in read_cells(path).cells if cell.kind == "code"]
    return lesson, path, digest(json.dumps(code))


def _main(words: list[str]) -> None:
    from autograde.course.checking import check_lessons

    for result in check_lessons(dict(zip(words[::2], map(Path, words[1::2]), strict=True))):
        statuses = {verdict.id: verdict.status for verdict in result.exercises}
        print(json.dumps({"statuses": statuses, "cause": result.unreadable or ""}), flush=True)


if __name__ == "__main__":
    _main(sys.argv[1:])
