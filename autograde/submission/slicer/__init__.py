"""The statements that each answer needs. Other packages use only the names below."""

from autograde.submission.slicer.gathering import gather, without_support
from autograde.submission.slicer.parsing import parse
from autograde.submission.slicer.pieces import PROVIDED, Piece
from autograde.submission.slicer.program import Program

__all__ = ["PROVIDED", "Piece", "Program", "gather", "parse", "without_support"]
