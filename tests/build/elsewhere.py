"""A script that runs a notebook's cells as a kernel would on a system that is not POSIX.

    python elsewhere.py NOTEBOOK [colab]

It prints, as JSON, the last text that each cell showed. Experiments are left out, as they are slow.
"""

import json
import os
import signal
import sys
import types
import warnings

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

POSIX_MODULES = ["fcntl", "grp", "pty", "pwd", "resource", "termios"]
POSIX_NAMES = {
    os: ["fork", "killpg", "setsid"],
    signal: ["SIGALRM", "alarm", "setitimer", "pthread_kill"],
}


def main(path, colab=False):
    with open(path, encoding="utf-8") as file:
        cells = [cell for cell in json.load(file)["cells"] if cell["cell_type"] == "code"]
    shell = InteractiveShell.instance()
    sys.path[0] = ""  # the notebook's folder, and not this script's
    sys.modules.update(dict.fromkeys(POSIX_MODULES))
    for module, names in POSIX_NAMES.items():
        for name in names:
            delattr(module, name)
    warnings.filterwarnings("error", category=EncodingWarning, module="autograde|solutions")
    if colab:
        sys.modules["google.colab"] = types.ModuleType("google.colab")

    shown = {}
    for cell in cells:
        if "if ready(" not in (source := "".join(cell["source"])):
            with capture_output() as captured:
                result = shell.run_cell(source)
            texts = [output.data.get("text/plain", "") for output in captured.outputs]
            texts = [text for text in texts if text]  # the sign of a slow check, emptied again
            is_scored = result.result is not None or not texts
            shown[cell["id"]] = repr(result.result) if is_scored else texts[-1]
            if not result.success:
                shown = {"stopped": f"{cell['id']}: {result.error_in_exec!r}"}
                break
    print(json.dumps(shown))


if __name__ == "__main__":
    main(*sys.argv[1:])
