"""What berth raises and warns with."""
import difflib
import inspect
import warnings
from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


class Error(Exception):
    """Its text is what the command line prints. `place` is a JSON Pointer or a line of `file`; either may be empty."""

    def __init__(self, message: str, file: str = "", place: str = "") -> None:
        super().__init__(message)
        self.file = file
        self.place = place


class InputError(Error, ValueError):
    """Bad input or usage, for which the program exits with 2."""


class RunError(Error, RuntimeError):
    """A run that began and could not go on, for which the program exits with 3."""


class BerthWarning(UserWarning):
    """Something to know that does not stop the work, such as a child that jumps far when it docks."""


def warn(texts: Iterable[str]) -> None:
    """Warns at the user's own line: the nearest call from outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for text in texts:
        warnings.warn(text, BerthWarning, stacklevel=level)


def look_up(what: str, name: str, known: Mapping[str, T]) -> T:
    if name in known:
        return known[name]
    nearest = difflib.get_close_matches(str(name), list(known), n=1)
    listed = f"; there are: {', '.join(known)}" if 0 < len(known) <= 12 else ""
    raise InputError(f"there is no {what} {name!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else listed))
