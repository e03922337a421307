"""Moodle's offline grading worksheet: who is who, their groups, and when they handed in."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from autograde.lms.names import squashed, words
from autograde.lms.records import PlatformError, Student
from autograde.lms.table.reading import MissingHeader, Row, read_table
from autograde.lms.times import parse_time

# In English, German, French, Spanish and Portuguese.
HEADINGS = {
    "id": "Identifier|ID|Identifiant|Identificador",
    "name": "Full name|Vollständiger Name|Nom complet|Nombre completo|Nome completo",
    "email": "Email address|E-Mail-Adresse|Adresse de courriel|Dirección de correo"
    "|Dirección Email|Endereço de email",
    "number": "ID number|ID-Nummer|Numéro d'identification|Número de ID|Número de identificação",
    "group": "Group|Gruppe|Groupe|Grupo",
    "grade": "Grade|Bewertung|Note|Calificación|Nota",
    "maximum": "Maximum grade|Bestwertung|Note maximale|Calificación máxima|Nota máxima",
    "scale": "Scale|Skala|Barème|Escala",
    "open": "Grade can be changed|Bewertung kann geändert werden|La note peut être modifiée"
    "|La calificación puede ser cambiada|Nota pode ser alterada",
    "submitted": "Last modified (submission)|Zuletzt geändert (Abgabe)"
    "|Dernière modification (travail remis)|Última modificación (entrega)"
    "|Última modificação (envio)",
    "graded": "Last modified (grade)|Zuletzt geändert (Bewertung)|Dernière modification (note)"
    "|Última modificación (calificación)|Última modificação (nota)",
    "status": "Status|Statut|Estado|Estatus",
    "comment": "Feedback comments|Feedback als Kommentar|Feedback par commentaires"
    "|Comentarios de retroalimentación|Comentários de feedback",
}
NO = ("no", "nein", "non", "não")
DRAFT = ("draft", "entwurf", "brouillon", "borrador", "rascunho")
PARTICIPANT = re.compile(r"\D*(\d+)")


class Worksheet:
    def __init__(self, path: Path) -> None:
        try:
            self.table = read_table(path, [HEADINGS[key].split("|") for key in ("id", "grade")])
        except MissingHeader as error:
            raise PlatformError(
                f"{error} It must be the assignment's grading worksheet, downloaded in English, "
                "German, French, Spanish or Portuguese and saved as UTF-8."
            ) from error
        self.columns = {key: self.table.column(*h.split("|")) for key, h in HEADINGS.items()}
        self.rows = [row for row in self.table.rows if PARTICIPANT.fullmatch(self.cell(row, "id"))]
        self.participants: dict[str, list[Row]] = defaultdict(list)
        self._groups: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            self.participants[self.student(row).id].append(row)
            self._groups[_as_folder(self.cell(row, "group"))].append(row)
        self._groups.pop("", None)

    def cell(self, row: Row, key: str) -> str:
        return row[self.columns[key]]

    def student(self, row: Row) -> Student:
        id = re.sub(r"\D", "", self.cell(row, "id"))
        return Student(id, self.cell(row, "name"), self.cell(row, "email"))

    def is_locked(self, row: Row) -> bool:
        return self.cell(row, "open").casefold() in NO

    def is_draft(self, row: Row) -> bool:
        return self.cell(row, "status").casefold().startswith(DRAFT)

    def extension(self, row: Row) -> datetime | None:
        """Of all that a status can say, only "Extension granted until" holds a date."""
        status = self.cell(row, "status")
        for part in (part for part in status.split(" - ") if re.search(r"\d{4}.*\d\d", part)):
            words = part.split()
            first = next(i for i, word in enumerate(words) if re.search(r"\d", word))
            for start in (first, first - 1):  # the month may come before the day
                with suppress(ValueError):
                    return parse_time(" ".join(words[start:]))
            raise PlatformError(f"{self.table.name}, line {row.line}: {part!r} cannot be read.")
        return None

    def owners(self, number: str, name: str) -> list[Row]:
        """Return the rows behind a download's `name_number`: a participant or a group's members.

        A group's number can equal a participant's, so the name has to agree too.
        """
        rows, members = self.participants.get(number, []), self._groups.get(_as_folder(name), [])
        if members:
            return members if len({self.cell(row, "group") for row in members}) == 1 else []
        return rows if rows and self._could_be(rows[0], name) else []

    def _could_be(self, row: Row, name: str) -> bool:
        """Under anonymous marking, everyone's name is the word in front of their number."""
        labels = self.cell(row, "name"), self.cell(row, "id").rstrip("0123456789")
        is_hidden = not labels[0] and not self._groups
        fits = (all(word in squashed(name) for word in words(label)) for label in labels if label)
        return is_hidden or any(fits)


def _as_folder(group: str) -> str:
    """Drop only what Moodle drops from a folder's name: `Team 1.1` is not `Team 11`."""
    return " ".join(re.sub(r"""[&<>"`|':\\/*?]""", "", group).replace("_", " ").split())
