"""Arrays as berth takes them, and quaternions to and from SciPy."""
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Array = NDArray[np.float64]


def checked(name: str, value: ArrayLike, *shape: int) -> Array:
    """A copy that cannot be written to, so that the values which hold it are constant."""
    array = np.array(value, dtype=np.float64)
    if array.shape != shape:
        raise InputError(f"{name} has the shape {array.shape}, and must have {shape}")
    array.flags.writeable = False
    return array


def vector(name: str, value: ArrayLike) -> list[float]:
    return flat(checked(name, value, 3))


def flat(*parts: ArrayLike) -> list[float]:
    return [number for part in parts for number in np.ravel(part).tolist()]


def is_scipy_rotation(value: object) -> bool:
    return hasattr(value, "as_quat")


def as_quaternion(value: Any) -> Array:
    return checked("quaternion", from_scipy(value) if is_scipy_rotation(value) else value, 4)


def from_scipy(rotation: Any) -> Array:
    """The quaternion [w, x, y, z] of a SciPy Rotation, or a row for each of a stack of them."""
    return np.roll(np.asarray(rotation.as_quat(), dtype=np.float64), 1, axis=-1)


def to_scipy(quaternion: ArrayLike) -> Any:
    """A SciPy Rotation, from [w, x, y, z] or from rows of that. Its `apply` takes body axes to the parent's."""
    from scipy.spatial.transform import Rotation
    return Rotation.from_quat(np.roll(np.asarray(quaternion, dtype=np.float64), -1, axis=-1))
