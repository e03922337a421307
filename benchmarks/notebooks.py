"""How long each solved notebook takes from top to bottom, in a fresh kernel."""

import tempfile
import time
from pathlib import Path

from autograde.build import pages, rebuild
from autograde.judge.catalog import INSTALLED


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in rebuild.write_notebooks(Path(folder), INSTALLED.lesson_names(), "solved"):
            start = time.perf_counter()
            pages.execute(path)
            print(f"{time.perf_counter() - start:6.1f} s  {path.stem}", flush=True)


if __name__ == "__main__":
    main()
