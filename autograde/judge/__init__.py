"""Probes, comparison and diagnosis: a callable in, a verdict out.

The names below are all that a lesson's `checks.py` and `mistakes.py` need.
"""

from autograde.judge.compare import shaped
from autograde.judge.exercise import Exercise, Lesson, Malformed, Reading, Readings
from autograde.judge.mistake import accepted, mistake
from autograde.judge.probe import Draw, Made, Probe, Probes, Seed, edge, extreme, probe

__all__ = [
    "Draw",
    "Exercise",
    "Lesson",
    "Made",
    "Malformed",
    "Probe",
    "Probes",
    "Reading",
    "Readings",
    "Seed",
    "accepted",
    "edge",
    "extreme",
    "mistake",
    "probe",
    "shaped",
]
