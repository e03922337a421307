#!/usr/bin/env bash
# Gradescope runs this once, to build its image. Its own harness needs the system's Python as it is.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "This grader needs Python 3.10 or later: choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi
if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
fi

umask 022  # student code may run as another user, who has to read the libraries
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --no-cache-dir --requirement "$root/source/requirements.txt"
# Where it has no wheel, student code runs as another user instead.
"$root/venv/bin/python" -m pip install --no-cache-dir --only-binary :all: 'nono-py>=0.16,<0.17' || true
