"""The files that we write and that people might then edit. An edit is never lost."""

from pathlib import Path

from autograde import atomic
from autograde.course import files
from autograde.course.files import Folder


class Outputs:
    """Remembers a digest of each file. `set_aside` lists those that were found to differ."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._path = folder, folder.hidden / "outputs.json"
        self._digests: dict[str, list[str]] = (
            files.read_json(self._path)["digests"] if self._path.exists() else {}
        )
        self.set_aside: list[str] = []

    def is_latest(self, path: Path, content: str | bytes) -> bool:
        """Whether this is what we last wrote there, whatever has become of it since."""
        return path.exists() and self._known(path)[-1:] == [files.digest(content)]

    def is_edited(self, path: Path) -> bool:
        """Whether we wrote this file, and it has since changed."""
        return path.is_file() and bool(self._known(path)) and not self._is_ours(path)

    def put(self, path: Path, content: str | bytes) -> None:
        if path.is_file() and path.read_bytes() != atomic.as_bytes(content):
            self._keep_copy(path)
        if not self.is_latest(path, content):
            # Noted first, and beside the last: an interruption must not look like an edit.
            before = [files.digest(path.read_bytes())] if self._is_ours(path) else []
            self._digests[self._name(path)] = [*before, files.digest(content)]
            files.write_json(self._path, {"digests": self._digests})
        atomic.write(path, content)

    def remove(self, path: Path) -> None:
        if path.is_file():
            self._keep_copy(path)
            path.unlink()

    def written_in(self, folder: Path) -> list[Path]:
        paths = (self._folder.root / name for name in self._digests)
        return [path for path in paths if path.parent == folder and path.is_file()]

    def _keep_copy(self, path: Path) -> None:
        if not self._is_ours(path):
            content = path.read_bytes()
            name = f"{path.stem}-{files.digest(content)[:8]}{path.suffix}"
            atomic.write(self._folder.edited / name, content)
            self.set_aside.append(self._name(path))

    def _is_ours(self, path: Path) -> bool:
        return path.is_file() and files.digest(path.read_bytes()) in self._known(path)

    def _known(self, path: Path) -> list[str]:
        return self._digests.get(self._name(path), [])

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder.root).as_posix()
