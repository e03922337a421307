"""IPython's own syntax turned into plain Python, line for line."""

import re

from autograde.submission.read.lines import first_code_line, indent_of, logical_end

# Cell magics that run their body as Python in the notebook's own namespace.
TRANSPARENT = {"time", "capture", "prun", "debug"}
CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
MAGIC = re.compile(r"([ \t]*)((?:[\w.,()\[\]*][\w.,()\[\]* ]{0,200}=[ \t]*)?)(%%?[A-Za-z]|!).*")
HELP = re.compile(r"[ \t]*(\?.*|%{0,2}[\w.*\[\]]+\?\??[ \t]*)")
TIMED = re.compile(r"%time[ \t]+(?=\S)")
PYLAB = "import numpy, matplotlib.pyplot as plt; from pylab import *; from numpy import *"
PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)")


def cell_magic(source: str) -> str | None:
    """Python for a cell whose magic keeps it from being run as Python, or None for any other."""
    match = CELL_MAGIC.match(source)
    if not match or match[1] in TRANSPARENT:
        return None
    options, body = match[2].split(), source[match.end() + 1 :]
    if match[1] not in ("writefile", "file") or not (path := _path(match[2])):
        return "pass"
    mode = "a" if {"-a", "--append"}.intersection(options) else "w"
    text = body.removesuffix("\n") + "\n"
    return f"with open({path!r}, {mode!r}, encoding='utf-8') as _file: _file.write({text!r})"


def _path(arguments: str) -> str:
    words = (word.strip("\"'") for word in re.findall(r"""".*?"|'.*?'|\S+""", arguments))
    return next((word for word in words if not word.startswith("-")), "")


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
    python = _defining(line[magic.start(3) :]) if magic else "pass"
    return [f"{indent_of(line)}{python}  # {line.strip()}"] + [""] * (end - start - 1), end


def _defining(magic: str) -> str:
    """Two line magics define names. The rest act on the kernel, the screen or the computer."""
    name, _, arguments = magic.partition(" ")
    if name == "%pylab":
        return PYLAB
    if name == "%run" and (path := _path(arguments).removesuffix(".py")):
        return f"exec(__import__('pathlib').Path({path + '.py'!r}).read_bytes(), globals())"
    return "pass"
