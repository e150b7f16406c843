"""A random scenario has the same physics however it is written, sampled, integrated or carried along."""

import copy
import random

import numpy as np
import pytest
from random_scenario import BODIES, in_orbit, random_scenario, winds_of
from scipy.spatial.transform import Rotation
from sweeps import Table

FOOT, POUND = 0.3048, 0.45359237
RK4 = {"method": "rk4", "step": 0.002}
each_seed = pytest.mark.parametrize("seed", [
    pytest.param(seed, marks=[] if seed == 1 else pytest.mark.long) for seed in range(10)])


class Outcome:
    def __init__(self, berth, scenario):
        berth("run", berth.write(scenario), "--out", "out")
        self.rows = np.stack([np.loadtxt(berth.folder / f"out/{name}.csv", delimiter=",", skiprows=1, usecols=range(14))
                              for name in BODIES])
        # Those of one instant go by the order of the file.
        self.events = sorted((event.get("name") or event["summary"], event["time"], event.get("direction", ""))
                             for event in berth.json("out/run.json")["events"])

    def assert_same(self, expected, tolerance=1e-8, turn=Rotation.identity(), shift=(0, 0, 0), velocity=(0, 0, 0)):
        """At the start and the end, and at every row if both have the same."""
        every = slice(None) if self.rows.shape == expected.rows.shape else [0, -1]
        rows, wanted = (outcome.rows[:, every].reshape(-1, 14) for outcome in (self, expected))
        assert np.abs(rows[:, 1:4] - turn.apply(wanted[:, 1:4]) - shift - rows[:, :1] * velocity).max() < tolerance
        assert np.abs(rows[:, 4:7] - turn.apply(wanted[:, 4:7]) - velocity).max() < tolerance
        attitude, other = (Rotation.from_quat(table[:, [8, 9, 10, 7]]) for table in (rows, wanted))
        assert (attitude.inv() * turn * other).magnitude().max() < tolerance
        assert np.abs(rows[:, 11:] - wanted[:, 11:]).max() < tolerance
        assert self.events == [(name, pytest.approx(time, abs=100 * tolerance), direction)
                               for name, time, direction in expected.events]


def in_us_units(node, key=None):
    units = {"mass": ("lb", POUND), "center_of_mass": ("ft", FOOT), "position": ("in", FOOT / 12),
             "velocity": ("ft/s", FOOT), "rotation_vector": ("deg", np.pi / 180),
             "inertia": ("lb*ft2", POUND * FOOT**2), "length": ("ft", FOOT), "stroke": ("in", FOOT / 12),
             "force": ("lbf", POUND * 9.80665), "torque": ("ft*lbf", FOOT * POUND * 9.80665), "at": ("min", 60),
             "impulse": ("lbf*s", POUND * 9.80665), "uniform_gravity": ("ft/s2", FOOT), "start": ("ms", 1e-3)}
    if key == "state":
        return {**in_us_units(node), "rate": {"value": np.degrees(node["rate"]).tolist(), "unit": "deg/s"}}
    if key in units:
        return {"value": (np.array(node) / units[key][1]).tolist(), "unit": units[key][0]}
    if isinstance(node, dict):
        return {name: in_us_units(value, name) for name, value in node.items()}
    return [in_us_units(item) for item in node] if isinstance(node, list) else node


@each_seed
def test_the_physics_does_not_depend_on_how_it_is_written(berth, seed):
    scenario = random_scenario(seed)
    if seed // 2 % 2:
        scenario["integrator"] = {"method": "rk4", "step": 0.01}
    expected = Outcome(berth, scenario)

    turn, shift = Rotation.random(random_state=seed), np.array([300, -20, 7])
    moved = copy.deepcopy(scenario)
    for wind in winds_of(moved):
        wind["velocity"] = list(turn.apply(wind["velocity"]))
    if "uniform_gravity" in moved.get("environment", {}):
        moved["environment"]["uniform_gravity"] = list(turn.apply(scenario["environment"]["uniform_gravity"]))
    for state in (body["state"] for body in moved["bodies"] if "state" in body):
        state["position"] = list(turn.apply(state["position"]) + shift)
        state["velocity"] = list(turn.apply(state["velocity"]))
        attitude = turn * Rotation.from_rotvec(state["attitude"]["rotation_vector"])
        state["attitude"] = {"matrix": attitude.as_matrix().tolist()}
    Outcome(berth, moved).assert_same(expected, 1e-9, turn, shift)

    Outcome(berth, in_us_units(scenario)).assert_same(expected, 1e-9)

    for key in ("bodies", "loads", "connectors", "events"):
        random.Random(seed).shuffle(scenario[key])
    Outcome(berth, scenario).assert_same(expected, 1e-9)


@each_seed
def test_it_does_not_depend_on_the_integrator_or_on_a_uniform_velocity(berth, seed):
    scenario = random_scenario(seed)
    expected = Outcome(berth, scenario)
    Outcome(berth, {**scenario, "integrator": RK4}).assert_same(expected, 1e-7)
    # The starting positions are rounded to a nanometre there.
    Outcome(berth, in_orbit(scenario)).assert_same(expected, 1e-6, shift=(7e6, 0, 0), velocity=(0, 7.5e3, 0))


def swept(berth, scenario, *options, runs=1):
    draws = [{"path": "/bodies/0/mass", "grid": [scenario["bodies"][0]["mass"] + run for run in range(runs)]}]
    berth("sweep", berth.write({**scenario, "dispersions": draws}), "--out", "sweep", "--runs", runs, *options)
    return Table(berth.folder / "sweep/runs.csv").rows


@pytest.mark.long
@pytest.mark.parametrize("seed", range(6))
def test_one_sample_and_ten_thousand_give_the_same_events_and_extremes(berth, seed):
    scenario = random_scenario(seed, ["joints", "stops", "conditions",
                                      *[["connectors"], ["losses", "docking"]][seed % 2]])
    sparse, dense = ({**scenario, "output": {"every": 5 / count}} for count in (1, 10_000))
    expected = Outcome(berth, sparse)
    assert len(expected.events) > 3
    Outcome(berth, dense).assert_same(expected)
    (few,), (many,) = swept(berth, sparse), swept(berth, dense)
    extremes = [name for name in few if name.startswith(("least", "greatest")) and not name.endswith(".time")]
    assert len(extremes) == 8
    for name in extremes:
        assert float(many[name]) == pytest.approx(float(few[name]), abs=1e-8), name


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in (0, 2, 3, 4, 5))])
def test_a_run_gives_the_same_row_alone_and_among_others(berth, seed):
    scenario = random_scenario(seed, ["docking", "reshaping", "loads"] if seed % 2 else None)
    scenario.update(integrator={"method": "rk4", "step": 0.02}, output={"every": 5})
    assert swept(berth, scenario, "--threads", 2, runs=9)[0] == swept(berth, scenario, "--threads", 1)[0]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(6))
def test_a_run_of_a_sweep_ends_as_its_replay_does(berth, seed):
    """A sweep reads again only what has a draw in it, and a replay reads the whole file."""
    scenario = random_scenario(seed)
    scenario["dispersions"] = [{"path": f"/bodies/{body}/mass", "uniform": [50, 150]} for body in range(len(BODIES))]
    path = berth.write(scenario)
    berth("sweep", path, "--out", "sweep", "--runs", 2)
    berth("sweep", path, "--out", "again", "--replay", 1)
    row = Table(berth.folder / "sweep/runs.csv").rows[1]
    for body in BODIES:
        (replayed,) = (berth.folder / "again").rglob(f"{body}.csv")
        assert berth.rows(replayed)[-1]["wx"] == pytest.approx(float(row[f"{body}.wx"]), abs=1e-9)
