"""What earlier exports sent, so that an export replaces only what it wrote itself."""

import hashlib
import html
import re
from dataclasses import dataclass, field

from autograde.lms.names import squashed
from autograde.lms.table.cells import format_number


@dataclass
class Sent:
    """For each student's id, the grades and comments that the platform may hold, oldest first."""

    values: dict[str, list[str]] = field(default_factory=dict)

    def add(self, student: str, value: float | str) -> None:
        own, key = self.values.setdefault(student, []), _key(value)
        own[:] = [*(other for other in own if other != key), key]

    def recognises(self, student: str, value: float | str) -> bool:
        """Whether this, which the platform holds, is ours. What we sent before it is then gone."""
        own, key = self.values.get(student, []), _key(value)
        if key not in own:
            return False
        at, kind = own.index(key), key.split()[0]
        own[:at] = [other for other in own[:at] if other.split()[0] != kind]
        return True


def _key(value: float | str) -> str:
    if not isinstance(value, str):
        return f"grade {format_number(value)}"
    # Platforms add tags to a comment, and escape it in their own way.
    words = squashed(html.unescape(re.sub(r"<[^<>]*>", "", value)))
    return f"comment {hashlib.sha256(words.encode()).hexdigest()[:16]}"
