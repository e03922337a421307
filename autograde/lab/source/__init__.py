"""From a file as it really arrives to the statements that each answer needs. Nothing is run."""

from autograde.lab.source.program import Program
from autograde.lab.source.reading import read_cells
from autograde.lab.source.records import Cell, Document, Problem, Statement, Unreadable

__all__ = ["Cell", "Document", "Problem", "Program", "Statement", "Unreadable", "read_cells"]
