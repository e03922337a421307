import os
import sys

# The arrays are small, and tests run side by side: more threads only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# As under make, and for users who do not activate their environment: its commands are not on PATH.
if sys.prefix != sys.base_prefix:
    folders = [f for f in os.get_exec_path() if os.path.dirname(f) != sys.prefix]
    os.environ["PATH"] = os.pathsep.join(folders)
