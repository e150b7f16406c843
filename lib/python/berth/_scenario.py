"""Scenarios and their parts, from Python values to the JSON that the library reads."""
import json
import math
import os
from collections.abc import Mapping
from typing import Any, Optional, Union

import numpy as np

from ._arrays import from_scipy, is_scipy_rotation
from ._errors import InputError

Path = Union[str, "os.PathLike[str]"]
Scenario = Union[Path, Mapping[str, Any]]
Overrides = Optional[Mapping[str, Any]]


def _plain(value: Any, place: str) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    elif is_scipy_rotation(value):
        value = {"quaternion": from_scipy(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item, f"{place}/{key}") for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item, f"{place}/{index}") for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{place}: {value} must be finite", place=place)
    if value is None or isinstance(value, (str, int, float)):
        return value
    raise InputError(f"{place}: a scenario cannot hold a {type(value).__name__}", place=place)


def to_json(value: Any, place: str = "") -> str:
    """Arrays, paths and SciPy rotations are taken as well as what JSON has."""
    return json.dumps(_plain(value, place))


def source_of(scenario: Scenario, overrides: Overrides) -> tuple[bytes, str | None, list[str]]:
    assignments = [f"{pointer}={to_json(value, pointer)}" for pointer, value in (overrides or {}).items()]
    if isinstance(scenario, Mapping):
        return b"scenario", to_json(scenario), assignments
    return os.fsencode(scenario), None, assignments
