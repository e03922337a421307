"""Things that a notebook shows."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from autograde.judge import card


@dataclass(frozen=True, repr=False)
class Shown:
    """Rich where the front end can, plain text elsewhere."""

    text: str
    html: str | None = None
    markdown: str | None = None

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str | None:
        return self.html

    def _repr_markdown_(self) -> str | None:
        return self.markdown


def notice(title: str, text: str = "", tint: str = card.GREY) -> Shown:
    body = card.paragraph(text) if text else ""
    return Shown(f"{title} {text}".strip(), card.box(tint, title, body))


def show(item: Any, **options: Any) -> Any:
    from IPython.display import display  # the grader imports this package without IPython

    return display(item, **options)


def unseen() -> AbstractContextManager[Any]:
    """Meanwhile nothing is shown, such as the progress bar in a saved answer."""
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)
