"""Compares the composites that berth makes of URDF files with Pinocchio's.

usage: python urdf_pinocchio.py BERTH FILE.urdf...

Each robot is taken with its joints at zero and at 20 random positions. The composite below every movable joint and that
of the whole are compared. Pinocchio is on conda-forge, as pinocchio-python.
"""
import json
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio  # type: ignore

TOLERANCE = 1e-9


def read_robot(path: Path) -> ElementTree.Element:
    """Pinocchio refuses a revolute joint with no limits, so such a joint gets some. berth reads the file as it is."""
    robot = ElementTree.parse(path).getroot()
    for joint in robot.findall("joint[@type='revolute']"):
        if joint.find("limit") is None:
            ElementTree.SubElement(joint, "limit", lower="-3", upper="3", effort="1", velocity="1")
    return robot


def random_positions(robot: ElementTree.Element, generator: np.random.Generator) -> dict[str, float]:
    positions = {}
    for joint in robot.findall("joint"):
        if joint.get("type") == "fixed" or joint.find("mimic") is not None:
            continue
        limits = {} if joint.get("type") == "continuous" else joint.findall("limit")[0].attrib
        lower, upper = float(limits.get("lower", -3)), float(limits.get("upper", 3))
        positions[joint.attrib["name"]] = generator.uniform(lower, upper)
    return positions


def their_composites(robot: ElementTree.Element, positions: dict[str, float]) -> dict[str | None, Any]:
    """By the name of the link, with None for the root."""
    model = pinocchio.buildModelFromXML(ElementTree.tostring(robot, "unicode"), pinocchio.JointModelFreeFlyer())
    joints = {joint.attrib["name"]: joint for joint in robot.findall("joint")}
    displacement = np.zeros(model.nv)
    links: dict[int, str | None] = {1: None}
    for index in range(2, model.njoints):
        name = model.names[index]
        position = positions.get(name, 0.0)
        for mimic in joints[name].findall("mimic"):
            position = (float(mimic.get("multiplier", 1)) * positions.get(mimic.attrib["joint"], 0.0)
                        + float(mimic.get("offset", 0)))
        displacement[model.joints[index].idx_v] = position
        links[index] = joints[name].findall("child")[0].get("link")
    data = model.createData()
    configuration = pinocchio.integrate(model, pinocchio.neutral(model), displacement)
    pinocchio.crba(model, data, configuration, pinocchio.Convention.LOCAL)
    return {link: data.Ycrb[index].copy() for index, link in links.items()}


def our_composites(berth: str, path: Path, positions: dict[str, float]) -> dict[str | None, Any]:
    options = [f"--joint={name}={position!r}" for name, position in positions.items()]
    output = subprocess.run([berth, "mass", str(path), "--json", *options], check=True, capture_output=True).stdout
    return {body["parent"] and body["name"]: body["composite"] for body in json.loads(output)["bodies"]}


def largest_error(ours: Any, theirs: Any) -> float:
    """The centre's error is relative to the radius of gyration, since a centre may be at zero."""
    gyration = np.sqrt(np.trace(theirs.inertia) / theirs.mass)
    return float(max(abs(ours["mass"] / theirs.mass - 1),
                     np.linalg.norm(ours["center_of_mass"] - theirs.lever) / gyration,
                     np.linalg.norm(ours["inertia"] - theirs.inertia) / np.linalg.norm(theirs.inertia)))


def main(berth: str, *files: str) -> int:
    generator = np.random.default_rng(1)
    passed = bool(files)
    print(f"Pinocchio {pinocchio.__version__}")
    for path in map(Path, files):
        robot = read_robot(path)
        errors = []
        for positions in [{}] + [random_positions(robot, generator) for _ in range(20)]:
            ours = our_composites(berth, path, positions)
            errors += [largest_error(ours[link], theirs)
                       for link, theirs in their_composites(robot, positions).items()]
        print(f"{path.name}: {len(errors)} composites, largest relative error {np.max(errors):.1e}")
        passed = passed and bool(np.max(errors) < TOLERANCE)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
