"""What a notebook imports: checks, hints, earlier functions, data, plots and widgets."""

from autograde.lab import data, kernel
from autograde.lab.checking import check, ready, use_hidden_probes
from autograde.lab.helping import hint, solution, stub
from autograde.lab.progress import progress
from autograde.lab.saved import earlier
from autograde.lab.score import summary
from autograde.lab.this_notebook import begin
from autograde.lab.widgets import explore

__all__ = [
    "begin",
    "check",
    "data",
    "earlier",
    "explore",
    "hint",
    "progress",
    "ready",
    "solution",
    "stub",
    "summary",
    "use_hidden_probes",
]

kernel.watch()  # on import, since that is all that a cell can do before the set-up cell has run
