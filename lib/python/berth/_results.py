"""What a run gives."""
from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ._arrays import Array, to_scipy
from ._errors import InputError, look_up

FIXED_COLUMNS = ("time", "x", "y", "z", "vx", "vy", "vz", "qw", "qx", "qy", "qz", "wx", "wy", "wz")


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A body's CSV file as an array: its body frame in the inertial frame, with a row for each sample."""

    names: tuple[str, ...]
    table: Array = field(repr=False)

    @property
    def columns(self) -> dict[str, Array]:
        """By name, as pandas.DataFrame takes them."""
        return dict(zip(self.names, self.table.T))

    @property
    def time(self) -> Array:
        return self.table[:, 0]

    @property
    def position(self) -> Array:
        return self.table[:, 1:4]

    @property
    def velocity(self) -> Array:
        return self.table[:, 4:7]

    @property
    def quaternion(self) -> Array:
        """Rows of w, x, y, z, which take body axes to inertial ones."""
        return self.table[:, 7:11]

    @property
    def rate(self) -> Array:
        """In body axes."""
        return self.table[:, 11:14]

    @property
    def rotation(self) -> Any:
        """The attitudes, as a stack of SciPy rotations."""
        return to_scipy(self.quaternion)


@dataclass(frozen=True)
class Comparison:
    """It prints as `berth compare` does, and is true if it passed. `details` is what --json gives."""

    passed: bool
    text: str
    details: dict[str, Any] = field(repr=False)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text

    @staticmethod
    def _of(text: str) -> Comparison:
        details = json.loads(text)
        return Comparison(details["passed"], details.pop("text"), details)


@dataclass(frozen=True, eq=False)
class Results(Mapping[str, Trajectory]):
    """Each sampled body's trajectory by name, and the events as run.json has them."""

    trajectories: dict[str, Trajectory]
    events: list[dict[str, Any]] = field(repr=False)
    comparison: Comparison | None = None  # With the scenario's reference, if it has one.

    def __getitem__(self, body: str) -> Trajectory:
        try:
            return look_up("sampled body", body, self.trajectories)
        except InputError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.trajectories)

    def __len__(self) -> int:
        return len(self.trajectories)
