"""Measuring and removing a folder in which student code has written."""

import os
import uuid
from contextlib import suppress

MOST_FILES = 2000


def is_overfull(folder: str, most: float) -> bool:
    size = count = 0
    pending = [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if size > most or count > MOST_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # closed to us, or too deep to name: it could hold anything
            return True
    return False


def remove(folder: str) -> None:
    """Unlike `shutil.rmtree`, this copes with any depth: it first moves each folder to the top."""
    pending = [folder]
    with suppress(OSError):
        while pending:
            with os.scandir(current := pending.pop()) as found:
                entries = list(found)
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry.path, 0o700)
                    pending.append(os.path.join(folder, uuid.uuid4().hex))
                    os.rename(entry.path, pending[-1])
                else:
                    os.unlink(entry.path)
            if current != folder:
                os.rmdir(current)
        os.rmdir(folder)
