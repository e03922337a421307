"""IPython's own syntax turned into plain Python, line for line."""

import re

from autograde.submission.read.lines import first_code_line, indent_of, logical_end

# Cell magics that run their body as Python in the notebook's own namespace.
TRANSPARENT = {"time", "capture", "prun", "debug"}
CELL_MAGIC = re.compile(r"\s*%%(\w+)")
MAGIC = re.compile(r"([ \t]*)((?:[\w.,()\[\]*][\w.,()\[\]* ]{0,200}=[ \t]*)?)(%%?[A-Za-z]|!).*")
HELP = re.compile(r"[ \t]*(\?.*|%{0,2}[\w.*\[\]]+\?\??[ \t]*)")
TIMED = re.compile(r"%time[ \t]+(?=\S)")
PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)")


def foreign_magic(source: str) -> str | None:
    """The cell magic, such as bash or writefile, that keeps this cell from defining anything."""
    match = CELL_MAGIC.match(source)
    return match[1] if match and match[1] not in TRANSPARENT else None


def without_margin(lines: list[str]) -> list[str]:
    """Remove an indent or the `>>>` prompts that the whole cell was pasted with."""
    first = first_code_line(lines)
    if first == len(lines):
        return lines
    margin = indent_of(lines[first])
    lines = [line.removeprefix(margin) for line in lines]
    if lines[first].startswith(">>>"):
        return [PROMPT.sub("", line) for line in lines]
    return lines


def translate(lines: list[str], start: int) -> tuple[list[str], int]:
    """The logical line that begins at `start` as Python, and the index after it."""
    line = lines[start]
    magic = MAGIC.fullmatch(line)
    if not magic and not HELP.fullmatch(line):
        end = logical_end(lines, start)
        return lines[start:end], end
    end = start + 1
    while lines[end - 1].endswith("\\") and end < len(lines):
        end += 1
    if magic and (timed := TIMED.match(line, magic.start(3))):
        return [magic[1] + magic[2] + line[timed.end() :], *lines[start + 1 : end]], end
    stand_in = f"{magic[2]}[]" if magic and magic[2] else "pass"
    return [f"{indent_of(line)}{stand_in}  # {line.strip()}"] + [""] * (end - start - 1), end
