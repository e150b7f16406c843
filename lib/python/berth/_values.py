"""Poses, states and mass properties, and what becomes of motion when bodies join or part. All are constant, and SI."""
from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Array, as_quaternion, checked, flat, to_scipy, vector
from ._errors import look_up

ZERO = (0, 0, 0)
IDENTITY = (1, 0, 0, 0)


def _assign(value: object, **fields: object) -> None:
    vars(value).update(fields)


@dataclass(frozen=True, init=False, eq=False)
class Pose:
    """Where a frame lies in its parent. The quaternion may be given as a SciPy Rotation."""

    position: Array
    quaternion: Array

    def __init__(self, position: ArrayLike = ZERO, quaternion: Any = IDENTITY) -> None:
        _assign(self, position=checked("position", position, 3), quaternion=as_quaternion(quaternion))

    @property
    def rotation(self) -> Any:
        """As a SciPy Rotation."""
        return to_scipy(self.quaternion)

    def _numbers(self) -> list[float]:
        return flat(self.position, self.quaternion)

    @staticmethod
    def _of(numbers: Sequence[float]) -> Pose:
        return Pose(numbers[:3], numbers[3:])


@dataclass(frozen=True, init=False, eq=False)
class State:
    """A frame's motion in the inertial frame. The rate is in the frame's own axes."""

    position: Array
    velocity: Array
    quaternion: Array
    rate: Array

    def __init__(self, position: ArrayLike = ZERO, velocity: ArrayLike = ZERO, quaternion: Any = IDENTITY,
                 rate: ArrayLike = ZERO) -> None:
        _assign(self, position=checked("position", position, 3), velocity=checked("velocity", velocity, 3),
                quaternion=as_quaternion(quaternion), rate=checked("rate", rate, 3))

    @property
    def rotation(self) -> Any:
        """The attitude, as a SciPy Rotation."""
        return to_scipy(self.quaternion)

    def at(self, pose: Pose) -> State:
        """The state of a frame that is fixed in this one."""
        return State._of(_native.state_at(self._numbers(), pose._numbers()))

    def relative_to(self, other: State) -> State:
        """This frame as seen from another that moves and turns."""
        return State._of(_native.relative_to(self._numbers(), other._numbers()))

    def _numbers(self) -> list[float]:
        return flat(self.position, self.velocity, self.quaternion, self.rate)

    @staticmethod
    def _of(numbers: Sequence[float]) -> State:
        return State(numbers[:3], numbers[3:6], numbers[6:10], numbers[10:])


@dataclass(frozen=True, init=False, eq=False)
class MassProperties:
    """A body's mass in some frame. Those of one frame add with + and cut out with -.

    The inertia is about the centre of mass, in the frame's axes: a true tensor, or its three diagonal terms.
    """

    mass: float
    center: Array
    inertia: Array

    def __init__(self, mass: float, center: ArrayLike = ZERO, inertia: ArrayLike = ZERO) -> None:
        tensor = np.diag(inertia) if np.shape(inertia) == (3,) else inertia
        _assign(self, mass=float(mass), center=checked("center", center, 3), inertia=checked("inertia", tensor, 3, 3))

    def __add__(self, other: MassProperties) -> MassProperties:
        return MassProperties._of(_native.add(self._numbers(), other._numbers()))

    def __sub__(self, other: MassProperties) -> MassProperties:
        return MassProperties._of(_native.subtract(self._numbers(), other._numbers()))

    def transformed(self, pose: Pose) -> MassProperties:
        """The same body, in the frame in which this one's has that pose."""
        return MassProperties._of(_native.transformed(self._numbers(), pose._numbers()))

    def inertia_about(self, point: ArrayLike) -> Array:
        return np.reshape(_native.inertia_about(self._numbers(), vector("point", point)), (3, 3))

    def principal_axes(self) -> tuple[Array, Array]:
        """The ascending moments, and their axes as the columns of a proper rotation."""
        moments, axes = _native.principal_axes(self._numbers())
        return np.array(moments), np.reshape(axes, (3, 3))

    def _numbers(self) -> list[float]:
        return flat(self.mass, self.center, self.inertia)

    @staticmethod
    def _of(numbers: Sequence[float]) -> MassProperties:
        return MassProperties(numbers[0], numbers[1:4], np.reshape(numbers[4:], (3, 3)))


@dataclass(frozen=True, eq=False)
class MovingBody:
    """Mass properties in a frame fixed to a body, and the state of that same frame."""

    properties: MassProperties
    state: State = State()

    @property
    def center(self) -> State:
        """The state of the centre of mass, with the frame's axes."""
        return self.state.at(Pose(self.properties.center))

    def linear_momentum(self) -> Array:
        return np.array(_native.momenta(self._numbers(), ZERO)[0])

    def angular_momentum(self, point: ArrayLike = ZERO) -> Array:
        """About a point at rest, in inertial axes."""
        return np.array(_native.momenta(self._numbers(), vector("point", point))[1])

    def kinetic_energy(self) -> float:
        return _native.momenta(self._numbers(), ZERO)[2]

    def _numbers(self) -> list[float]:
        return self.properties._numbers() + self.state._numbers()

    @staticmethod
    def _of(numbers: Sequence[float]) -> MovingBody:
        return MovingBody(MassProperties._of(numbers[:13]), State._of(numbers[13:]))


def merge(parent: MovingBody, child: MovingBody, pose: Pose,
          rules: Literal["jeod", "conserving"] = "jeod") -> MovingBody:
    """Joins a child to a parent at a pose in the parent's frame, keeping momentum. The whole is in that frame.

    Under "jeod" the parent stays put and the child jumps to it. Under "conserving" the barycentre stays put.
    """
    conserving = look_up("set of rules", rules, {"jeod": False, "conserving": True})
    return MovingBody._of(_native.merge(parent._numbers(), child._numbers(), pose._numbers(), conserving))


def split(state: State, parent: MassProperties, child: MassProperties, pose: Pose, impulse: ArrayLike = ZERO,
          point: ArrayLike = ZERO) -> tuple[MovingBody, MovingBody]:
    """Cuts a body into parent and child. `state` is that of the parent's frame, in which the child has that pose.

    The child takes the impulse through the point, both in its own frame, and the parent takes the opposite.
    """
    pieces = MovingBody(parent, state), MovingBody(child, state.at(pose))
    push = vector("impulse", impulse)
    if not any(push):
        return pieces
    pushed = _native.separate(pieces[0]._numbers(), pieces[1]._numbers(), pose._numbers(), push, vector("point", point))
    return MovingBody._of(pushed[0]), MovingBody._of(pushed[1])
