"""The mass tree, with bodies that go by name."""
from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from . import _native
from ._errors import InputError, look_up
from ._values import MassProperties, Pose


@contextmanager
def _trying_to(action: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot {action}: {error}") from None


class MassTree:
    """Any number of trees of rigid bodies. Each body's mass and points are given in its own structure frame.

    Composites are always up to date. An edit that is refused raises InputError and changes nothing.
    """

    def __init__(self) -> None:
        self._tree = _native.Tree()
        self._keys: dict[str, list[int]] = {}
        self._names: dict[tuple[int, ...], str] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __deepcopy__(self, memo: object) -> MassTree:
        return self.copy()

    def copy(self) -> MassTree:
        """A snapshot."""
        other = MassTree()
        other._tree, other._keys, other._names = self._tree.copy(), dict(self._keys), dict(self._names)
        return other

    __copy__ = copy

    def add_body(self, name: str, properties: MassProperties, points: Mapping[str, Pose] | None = None) -> None:
        """Adds a body as a tree of its own."""
        with _trying_to(f"add {name!r}"):
            if name in self._keys:
                raise InputError("there is already a body of that name")
            key = self._tree.add_body(properties._numbers())
            try:
                for point, pose in (points or {}).items():
                    self._tree.add_point(key, point, pose._numbers())
            except Exception:
                self._tree.remove_body(key)
                raise
        self._keys[name], self._names[tuple(key)] = key, name

    def remove_body(self, body: str) -> None:
        """Removes a body that is attached to nothing."""
        with _trying_to(f"remove {body!r}"):
            self._tree.remove_body(self._key(body))
        del self._names[tuple(self._keys.pop(body))]

    def attach(self, body: str, to: str, pose: Pose = Pose()) -> None:
        """Puts a body at a pose in another. If the body is not a root, it is its root that becomes the child."""
        with _trying_to(f"attach {body!r} to {to!r}"):
            self._tree.attach(self._key(body), self._key(to), pose._numbers())

    def mate(self, body: str, point: str, to: str, to_point: str) -> None:
        """As attach, with two points face to face: their x axes oppose and their z axes agree."""
        with _trying_to(f"mate {point!r} of {body!r} to {to_point!r} of {to!r}"):
            self._tree.mate(self._key(body), point, self._key(to), to_point)

    def detach(self, body: str, ancestor: str | None = None) -> None:
        """Cuts a body from its parent, or cuts the link just below an ancestor."""
        with _trying_to(f"detach {body!r}"):
            if ancestor is None:
                self._tree.detach(self._key(body))
            else:
                self._tree.detach_from(self._key(body), self._key(ancestor))

    def move(self, body: str, pose: Pose) -> None:
        """Gives a body a new pose in its parent."""
        with _trying_to(f"move {body!r}"):
            self._tree.move(self._key(body), pose._numbers())

    def set_mass(self, body: str, properties: MassProperties) -> None:
        with _trying_to(f"set the mass of {body!r}"):
            self._tree.set_mass(self._key(body), properties._numbers())

    def properties(self, body: str) -> MassProperties:
        """The body alone, in its structure frame."""
        return MassProperties._of(self._tree.properties(self._key(body)))

    def composite(self, body: str) -> MassProperties:
        """The body and all below it, in its structure frame."""
        return MassProperties._of(self._tree.composite(self._key(body)))

    def pose_in_parent(self, body: str) -> Pose:
        return Pose._of(self._tree.pose_in_parent(self._key(body)))

    def pose_in_root(self, body: str) -> Pose:
        return Pose._of(self._tree.pose_in_root(self._key(body)))

    def root(self, body: str) -> str:
        return self._names[tuple(self._tree.root(self._key(body)))]

    def parent(self, body: str) -> str | None:
        """None for a root."""
        return None if self.root(body) == body else self._names[tuple(self._tree.parent(self._key(body)))]

    def _key(self, body: str) -> list[int]:
        return look_up("body", body, self._keys)
