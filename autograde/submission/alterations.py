"""Notes on what was done to the lesson's cells. None of it changes a mark."""

from collections import Counter
from collections.abc import Sequence

from autograde.submission.cells import Cell
from autograde.submission.handed_out import Master
from autograde.submission.slicer import Program


def alterations(cells: Sequence[Cell], master: Master, program: Program) -> list[str]:
    places = [place for cell in cells if (place := master.place_of(cell)) is not None]
    notes = []
    if not places:
        notes.append("The cells have none of the lesson's metadata; answers were found by content.")
    elif list(dict.fromkeys(places)) != sorted(set(places)):
        notes.append("The lesson's cells are not in their original order.")
    code = Counter(line.strip() for c in cells if c.kind == "code" for line in c.source.split("\n"))
    if checks := [name for name in master.exercises if not code[f'check("{name}")']]:
        names = ", ".join(checks)
        notes.append(f"The check of {names} was changed or deleted; the course's own was used.")
    for name in master.exercises:
        own = [statement for statement in program.needed(name) if name in statement.binds]
        if not own and not program.defines(name) and not program.replays(name):
            notes.append(f"The file holds no definition of {name}, not even its stub.")
        elif places and own and program.defines(name):
            number = own[-1].cell
            notes_on = (*program.notes, *program.choices[name])
            is_noted = any(f"cell {number}" in note and name in note for note in notes_on)
            if master.place_of(cells[number - 1]) != master.labels[name] and not is_noted:
                notes.append(f"The answer to {name} was found outside its cell, in cell {number}.")
    return notes
