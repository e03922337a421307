"""What a notebook imports: checks, hints, earlier functions, data, plots and widgets."""

from autograde.lab import data
from autograde.lab.checking import check, ready, use_hidden_probes
from autograde.lab.helping import hint, solution
from autograde.lab.progress import progress
from autograde.lab.saved import earlier
from autograde.lab.this_notebook import begin, summary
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
    "summary",
    "use_hidden_probes",
]
