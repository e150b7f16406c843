"""A whole scenario turned, shifted, given in other units or listed in another order has the same physics."""

import copy
import random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

FOOT, POUND = 0.3048, 0.45359237


def random_scenario(seed):
    """Two stacks with loads, which dock by a body that is not a root, change shape and part with an impulse."""
    draw = np.random.default_rng(seed)

    def vector(size):
        return list(draw.uniform(-size, size, 3))

    def pose():
        return {"position": vector(2), "orientation": {"rotation_vector": vector(2)}}

    def body(name, **rest):
        axes = Rotation.from_rotvec(vector(2)).as_matrix()
        inertia = axes @ np.diag(draw.uniform(60, 100, 3)) @ axes.T
        return {"name": name, "mass": draw.uniform(20, 200), "center_of_mass": vector(1), "inertia": inertia.tolist(),
                "body_axes": {"rotation_vector": vector(2)}, "points": {"p": pose(), "q": pose()}, **rest}

    def state():
        return {"position": vector(5), "velocity": vector(1), "attitude": {"rotation_vector": vector(2)},
                "rate": vector(0.3)}

    return {
        "duration": 5, "output": {"every": 0.5}, "rules": ["jeod", "conserving"][seed % 2],
        "integrator": [{"method": "rk4", "step": 0.01}, {"tolerance": 1e-13}][seed // 2 % 2],
        "environment": {"uniform_gravity": vector(1)},
        "bodies": [body("a", state=state()), body("b", attach={"to": "a", **pose()}),
                   body("c", attach={"to": "a", **pose()}), body("d"),
                   body("e", attach={"to": "d", "point": "p", "to_point": "q"}, state=state())],
        "loads": [{"body": "b", "force": vector(30), "point": "p", "start": 0.3},
                  {"body": "e", "torque": vector(30), "stop": 4.2}],
        "events": [{"at": 1, "attach": {"body": "e", "point": "q", "to": "c", "to_point": "p"}},
                   {"at": 2, "move": {"body": "b", **pose()}}, {"at": 3, "set_mass": {"body": "d", "mass": 15.0}},
                   {"at": 4, "detach": {"body": "e", "from": "c", "impulse": 40.0}}],
    }


def trajectories(berth, scenario):
    berth("run", berth.write(scenario), "--out", "out")
    return np.concatenate([np.loadtxt(berth.folder / f"out/{name}.csv", delimiter=",", skiprows=1) for name in "abcde"])


def assert_same(rows, expected, turn=Rotation.identity(), shift=(0, 0, 0)):
    assert np.abs(rows[:, 1:4] - turn.apply(expected[:, 1:4]) - shift).max() < 1e-9
    assert np.abs(rows[:, 4:7] - turn.apply(expected[:, 4:7])).max() < 1e-9
    attitude, wanted = (Rotation.from_quat(table[:, [8, 9, 10, 7]]) for table in (rows, expected))
    assert (attitude.inv() * turn * wanted).magnitude().max() < 1e-9
    assert np.abs(rows[:, 11:] - expected[:, 11:]).max() < 1e-9


def in_us_units(node, key=None):
    units = {"mass": ("lb", POUND), "center_of_mass": ("ft", FOOT), "position": ("in", FOOT / 12),
             "velocity": ("ft/s", FOOT), "rotation_vector": ("deg", np.pi / 180),
             "inertia": ("lb*ft2", POUND * FOOT**2), "rate": ("deg/s", np.pi / 180),
             "force": ("lbf", POUND * 9.80665), "torque": ("ft*lbf", FOOT * POUND * 9.80665), "at": ("min", 60),
             "impulse": ("lbf*s", POUND * 9.80665), "uniform_gravity": ("ft/s2", FOOT), "start": ("ms", 1e-3)}
    if key in units:
        return {"value": (np.array(node) / units[key][1]).tolist(), "unit": units[key][0]}
    if isinstance(node, dict):
        return {name: in_us_units(value, name) for name, value in node.items()}
    return [in_us_units(item) for item in node] if isinstance(node, list) else node


@pytest.mark.parametrize("seed", range(8))
def test_the_physics_does_not_depend_on_how_it_is_written(berth, seed):
    scenario = random_scenario(seed)
    expected = trajectories(berth, scenario)

    turn, shift = Rotation.random(random_state=seed), np.array([300, -20, 7])
    moved = copy.deepcopy(scenario)
    moved["environment"]["uniform_gravity"] = list(turn.apply(scenario["environment"]["uniform_gravity"]))
    for state in (body["state"] for body in moved["bodies"] if "state" in body):
        state["position"] = list(turn.apply(state["position"]) + shift)
        state["velocity"] = list(turn.apply(state["velocity"]))
        attitude = turn * Rotation.from_rotvec(state["attitude"]["rotation_vector"])
        state["attitude"] = {"matrix": attitude.as_matrix().tolist()}
    assert_same(trajectories(berth, moved), expected, turn, shift)

    assert_same(trajectories(berth, in_us_units(scenario)), expected)

    for key in ("bodies", "loads", "events"):
        random.Random(seed).shuffle(scenario[key])
    assert_same(trajectories(berth, scenario), expected)
