"""Whole jobs, as the program's commands do them."""
from __future__ import annotations

import os

from . import _native
from ._errors import InputError, warn
from ._results import Comparison
from ._scenario import Overrides, Path, Scenario, source_of
from ._values import MassProperties


def composites(scenario: Scenario, overrides: Overrides = None, *, at: float = 0) -> dict[str, MassProperties]:
    """Each body with all below it, in its structure frame, once the events up to a time have run."""
    found, warnings = _native.composites(source_of(scenario, overrides), at)
    warn(warnings)
    return {name: MassProperties._of(numbers) for name, numbers in found}


def compare(ours: Path, reference: Path, *, vehicle: str = "", position: float | None = None,
            velocity: float | None = None, attitude: float | None = None, rate: float | None = None) -> Comparison:
    """Compares two recorded trajectories, in any format that `berth compare` reads, within tolerances in SI.

    `vehicle` picks one of several in the reference.
    """
    tolerances = [position, velocity, attitude, rate]
    if not all(tolerance is None or tolerance >= 0 for tolerance in tolerances):
        raise InputError("a tolerance must be zero or more")
    comparison = Comparison._of(_native.compare(os.fsencode(ours), os.fsencode(reference), vehicle, tolerances))
    warn(comparison.details["warnings"])
    return comparison
