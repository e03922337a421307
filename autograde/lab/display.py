"""Things that a notebook shows."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from autograde.judge import card
from autograde.lab.session import Misuse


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


@contextmanager
def explaining() -> Iterator[None]:
    """A misuse is shown as a notice, and does not stop the cells that follow."""
    try:
        yield
    except Misuse as error:
        show(notice(str(error), tint=card.AMBER))


def unseen() -> AbstractContextManager[Any]:
    """Meanwhile nothing is shown, such as the progress bar in a saved answer."""
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)
