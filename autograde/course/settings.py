"""Reading `course.toml`: its keys, their types, and errors that name them."""

import difflib
import re
from dataclasses import fields
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import tomllib
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from autograde.course.files import CourseError
from autograde.runner.limits import Limits


def _moment(value: Any) -> Any:
    """A date alone means the end of that day. Only year-month-day is unambiguous."""
    if isinstance(value, str):
        try:
            value = (date if len(value.strip()) <= 10 else datetime).fromisoformat(value.strip())
        except ValueError:
            raise ValueError(f'write {value!r} as year-month-day: "2027-02-01 23:59"') from None
    if type(value) is date:
        return datetime.combine(value, time(23, 59, 59))
    return value


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError(f'{name!r} is not a zone\'s name, such as "America/Vancouver"') from None


Moment = Annotated[datetime, BeforeValidator(_moment), Field(strict=True)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False, strict=True)]


class Policy(BaseModel):
    """What can be set for the course, and again for an assignment."""

    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)

    hints: int = Field(default=3, ge=0, strict=True)
    written: bool = True
    late_penalty: float = Field(default=0, ge=0, le=100, strict=True)
    grace_minutes: float = Field(default=0, ge=0, le=1e6, strict=True)


class Options(Policy):
    lessons: list[str | int] = []
    tags: list[str] | None = None
    exercises: list[str] | None = None
    without: list[str] = []
    points: dict[str, Positive] = {}
    total: Positive | None = None
    deadline: Moment | None = None
    extensions: dict[str, Moment] = {}
    closed: bool | None = None


class Settings(Policy):
    time_zone: Annotated[ZoneInfo, BeforeValidator(_zone)] | None = None
    limits: dict[str, Positive] = {}
    assignments: dict[str, Options] = {}

    def options(self, name: str) -> Options:
        """An assignment's own settings, over the course's."""
        own = self.assignments.get(name, Options())
        inherited = Policy.model_fields.keys() - own.model_fields_set
        return own.model_copy(update={key: getattr(self, key) for key in inherited})


def unknown(where: str, name: Any, choices: list[str]) -> CourseError:
    near = difflib.get_close_matches(str(name).lower(), choices, n=1)
    advice = f"did you mean {near[0]}?" if near else f"choose from {', '.join(choices)}."
    return CourseError(f"course.toml: {where} has no {name!r}; {advice}")


def _misplaced(where: str, key: str, choices: list[str]) -> CourseError:
    if key in Settings.model_fields:
        return CourseError(f"course.toml: {key} belongs above the first [table], not in {where}.")
    return unknown(where, key, choices)


def read_settings(path: Path) -> Settings:
    try:
        settings = Settings(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise _explained(error.errors()[0]) from None
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8: save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path} is not valid TOML: {error}.") from None
    limits = [field.name for field in fields(Limits)]
    for name in settings.limits.keys() - limits:
        raise _misplaced("[limits]", name, limits)
    for name in settings.assignments:
        if not re.fullmatch(r"\w[\w.-]{0,60}", name):
            raise CourseError(
                f"course.toml: the assignment {name!r} becomes a folder, so its name can hold "
                "only letters, digits, dots, hyphens and underscores."
            )
    return settings


def _explained(error: Any) -> CourseError:
    *table, key = map(str, error["loc"])
    if error["type"] == "extra_forbidden":
        where = f"[{'.'.join(table)}]" if table else "the top level"
        return _misplaced(where, key, list((Options if table else Settings).model_fields))
    cause = error["msg"].removeprefix("Value error, ")
    return CourseError(f"course.toml: {'.'.join([*table, key])}: {cause}.")
