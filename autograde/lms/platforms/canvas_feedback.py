"""Feedback in the form that Canvas takes back: one reply to each upload, under its name."""

import io
import json
import zipfile
from collections import defaultdict
from pathlib import Path

from autograde.lms.records import Mark


def replies(mark: Mark) -> dict[str, Path | bytes]:
    """Canvas names a reply after the upload, so each must be that upload's kind of file."""
    answers, uploads = defaultdict(list), mark.origin.get("uploads", {})
    for name, notebook in mark.notebooks:
        # A file that staff gave, or that an earlier hand-in held, is answered with the last upload.
        if upload := uploads.get(name) or next(reversed(uploads.values()), None):
            answers[upload.replace("\\", "_")].append((name, notebook))
    files: dict[str, Path | bytes] = {}
    for upload, notebooks in answers.items():
        if upload.lower().endswith(".ipynb") and len(notebooks) == 1:
            files[upload] = notebooks[0][1]
        elif upload.lower().endswith(".py"):
            files[upload] = b"".join(_as_script(notebook) for _, notebook in notebooks)
        elif upload.lower().endswith(".ipynb"):
            files[upload] = _joined([notebook for _, notebook in notebooks])
        else:
            files[upload] = _zipped(notebooks)
    return files


def _as_script(notebook: Path) -> bytes:
    lines = []
    for cell in json.loads(notebook.read_bytes())["cells"]:
        prefix = "" if cell["cell_type"] == "code" else "# "
        lines += [prefix + line for line in "".join(cell["source"]).splitlines()] + [""]
    return "\n".join(lines).encode(errors="replace")


def _joined(notebooks: list[Path]) -> bytes:
    """One upload can answer several lessons, each with feedback of its own."""
    first, *others = (json.loads(notebook.read_bytes()) for notebook in notebooks)
    first["cells"] += [cell for other in others for cell in other["cells"]]
    for number, cell in enumerate(first["cells"]):
        cell["id"] = f"cell-{number}"
    return json.dumps(first | {"nbformat_minor": 5}).encode()


def _zipped(notebooks: list[tuple[str, Path]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (name, notebook) in enumerate(notebooks, 1):
            archive.writestr(f"feedback-{number}-{Path(name).stem}.ipynb", notebook.read_bytes())
    return buffer.getvalue()
