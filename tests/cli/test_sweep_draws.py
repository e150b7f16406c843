"""The draws have the stated distributions and reach the scenario, and bad dispersions are refused."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.transform import Rotation

from sweeps import INSTANT, PROBE, Table, sweep

POUND, FOOT = 0.45359237, 0.3048


def follows(values, distribution):
    # The seed is fixed, so this cannot fail by chance from one day to the next.
    return stats.kstest(values, distribution.cdf).pvalue > 1e-3


@pytest.mark.long
def test_draws_have_the_stated_distributions(berth):
    body = {**PROBE, "mass": "12807 lb", "center_of_mass": {"value": [8, 0, 1], "unit": "ft"},
            "state": {"velocity": [0, 0, 0], "rate": [0, 0, 0], "position": [1, 2, 3]}}
    table = sweep(berth, {**INSTANT, "bodies": [body], "output": {"bodies": []}, "dispersions": [
        {"name": "m", "path": "/bodies/0/mass", "normal": {"sigma": "50 lb"}},
        {"name": "c", "path": "/bodies/0/center_of_mass", "normal": {"sigma": ["1 in", "2 mm", 0]}},
        {"name": "v", "path": "/bodies/0/state/velocity", "uniform": {"value": [[-1, 0, 5], 6], "unit": "ft/s"}},
        {"name": "w", "path": "/bodies/0/state/rate/0", "normal": {"sigma": 0.1, "cut": 1.5}},
        {"name": "d", "path": "/bodies/0/state/rate/1", "discrete": [5, 6, 7, 8], "weights": [1, 0, 3, 6]},
        {"name": "s", "path": "/bodies/0/inertia", "scale": {"sigma": "2 %"}},
        {"name": "r", "path": "/bodies/0/state/position", "rotation": {"sigma": "1 deg"}},
    ]}, "--runs", 20000, "--seed", 3)
    assert list(table["run"]) == list(range(20000))
    expected = {"m": stats.norm(12807 * POUND, 50 * POUND), "c/0": stats.norm(8 * FOOT, 0.0254),
                "c/1": stats.norm(0, 0.002), "v/0": stats.uniform(-FOOT, 7 * FOOT),
                "v/2": stats.uniform(5 * FOOT, FOOT),
                "w": stats.truncnorm(-1.5, 1.5, 0, 0.1), "s.scale": stats.norm(1, 0.02),
                "r.rx": stats.norm(0, np.radians(1)), "r.rz": stats.norm(0, np.radians(1))}
    assert [name for name, distribution in expected.items() if not follows(table[name], distribution)] == []
    assert set(table["c/2"]) == {FOOT}
    counts = [np.sum(table["d"] == value) for value in (5, 6, 7, 8)]
    assert counts.pop(1) == 0 and stats.chisquare(counts, [2000, 6000, 12000]).pvalue > 1e-3
    # Within four standard errors, no column follows another, or itself in the next run.
    columns = table.stack("", expected)
    correlations = np.corrcoef(np.hstack([columns[1:], columns[:-1]]).T) - np.eye(2 * len(expected))
    assert np.abs(correlations).max() < 4 / np.sqrt(20000)

    for column in berth.json("out/sweep.json")["columns"]:
        values = table[column["name"]]
        ours = [column["mean"], column["sigma"], column["min"], column["max"], *column["percentiles"]]
        theirs = [values.mean(), values.std(ddof=1), values.min(), values.max(),
                  *np.percentile(values, [0.135, 1, 5, 50, 95, 99, 99.865])]
        assert ours == pytest.approx(theirs, rel=1e-11, abs=1e-14)


def test_draws_reach_the_state(berth):
    attitude = {"euler": "zyx", "angles": [0.3, -0.5, 1.1]}
    state = {"position": {"value": [1, 2, 3], "unit": "km"}, "velocity": [3, 0, 4], "attitude": attitude}
    table = sweep(berth, {**INSTANT, "bodies": [{**PROBE, "state": state}], "dispersions": [
        {"name": "x", "path": "/bodies/0/state/position/value/0", "normal": {"sigma": "1 m"}},
        {"name": "y", "path": "/bodies/0/state/position/1", "uniform": ["1 ft", "2 ft"]},
        {"name": "v", "path": "/bodies/0/state/velocity", "scale": {"uniform": [1, 2]}},
        {"name": "v", "path": "/bodies/0/state/velocity", "rotation": {"uniform": [-0.1, 0.1]}},
        {"name": "q", "path": "/bodies/0/state/attitude", "rotation": {"sigma": [0.1, 0, 0.2]}},
    ]}, "--runs", 20)
    assert np.array_equal(table.stack("a.", "xyz"), np.column_stack([table["x"], table["y"], [3000] * 20]))
    assert np.abs(table["x"] - 1000).max() < 5
    velocity = Rotation.from_rotvec(table.stack("v.r", "xyz")).apply([3, 0, 4]) * table["v.scale"][:, None]
    assert table.stack("a.v", "xyz") == pytest.approx(velocity, abs=1e-14)
    turned = Rotation.from_euler("ZYX", attitude["angles"]) * Rotation.from_rotvec(table.stack("q.r", "xyz"))
    assert (turned.inv() * Rotation.from_quat(table.stack("a.q", "xyzw"))).magnitude().max() < 1e-14


@pytest.mark.parametrize("path", ["/bodies/0/inertia", "/bodies/0/inertia/value/2", "/bodies/0/inertia/0/2"])
def test_a_tensor_stays_symmetric(berth, path):
    body = {**PROBE, "inertia": {"value": [[40, 0, -1], [0, 50, 0], [-1, 0, 30]], "unit": "slug*ft2"},
            "state": {"rate": [0.1, 0.2, 0.3]}}
    scenario = {"duration": 1, "bodies": [body], "dispersions": [{"path": path, "normal": {"sigma": "0.1 kg*m2"}}]}
    table = sweep(berth, scenario, "--runs", 3)
    assert len(set(table["a.wx"])) == 3
    berth("sweep", "scenario.json", "--out", "out", "--replay", 2)
    assert berth.rows("out/run-2/a.csv")[-1]["wx"] == table["a.wx"][2]


def test_grids_cover_every_point_and_may_choose_anything(berth):
    scenario = {**INSTANT, "rules": "jeod", "dispersions": [
        {"path": "/rules", "grid": ["jeod", "conserving"]},
        {"path": "/bodies/0/mass", "grid": {"from": 1, "to": "2 t", "count": 3}}]}
    table = sweep(berth, scenario)
    points = [(rules, mass) for rules in (0, 1) for mass in (1, 1000.5, 2000)]
    assert list(zip(table["/rules.choice"], table["/bodies/0/mass"])) == points
    assert "4 runs do not cover the grid's 6 points evenly" in berth("sweep", "scenario.json", "--runs", 4).stderr


def test_another_dispersion_leaves_the_draws_as_they_were(berth):
    mass = {"path": "/bodies/0/mass", "normal": {"sigma": 1}}
    alone = sweep(berth, {**INSTANT, "dispersions": [mass]}, "--runs", 5)
    both = sweep(berth, {**INSTANT, "dispersions": [{"path": "/duration", "uniform": [0, 1]}, mass]}, "--runs", 5)
    assert list(alone["/bodies/0/mass"]) == list(both["/bodies/0/mass"])


def test_a_run_that_is_invalid_as_drawn_is_recorded_and_the_rest_go_on(berth):
    berth.write({"duration": 1, "bodies": [PROBE],
                 "events": [{"at": 1, "delta_v": {"body": "a", "velocity": [1, 0, 0]}}],
                 "dispersions": [{"path": "/bodies/0/mass", "normal": {"sigma": 10}},
                                 {"path": "/events/0/at", "uniform": [0, 2]}]})
    said = berth("sweep", "scenario.json", "--runs", 60, "--out", "out").stderr
    table = Table(berth.folder / "out/runs.csv")
    negative, late = table["/bodies/0/mass"] < 0, table["/events/0/at"] > 1
    assert [row["status"] == "failed" for row in table.rows] == list(negative)
    assert list(np.isnan(table["a.x"])) == list(negative)
    assert ["must not be negative" in row["message"] for row in table.rows] == list(negative)
    assert ["after the end of the run" in row["message"] for row in table.rows] == list(late & ~negative)
    assert f"{negative.sum()} of 60 runs failed" in said
    assert f"{(late & ~negative).sum()} of 60 runs had warnings" in said
    berth("sweep", "scenario.json", "--set", '/dispersions/1/uniform=[-2, -1]', "--runs", 3, status=3)


def test_run_takes_the_nominal_values_and_a_bare_sigma_is_si(berth):
    berth.write({**INSTANT, "bodies": [{**PROBE, "state": {"position": ["2 km", 0, 0]}}],
                 "dispersions": [{"path": "/bodies/0/state/position/0", "normal": {"sigma": 5}}]})
    assert "this is in m although the value is written in km" in berth("run", "scenario.json", "--out", "out").stderr
    assert berth.rows("out/a.csv")[0]["x"] == 2000


MASS, SIGMA = {"path": "/bodies/0/mass"}, {"normal": {"sigma": 1}}


@pytest.mark.parametrize("dispersions, phrase", [
    ([{"path": "/bodies/0/mas", **SIGMA}], "did you mean 'mass'?"),
    ([{"path": "/bodies/1/mass", **SIGMA}], "/bodies is an array of 1, counted from 0, and has no item '1'"),
    ([{"path": "/bodies/0/mass/0", **SIGMA}], "is a single value"),
    ([{"path": "bodies", **SIGMA}], "must be a JSON Pointer"),
    ([{"path": "/dispersions/0", **SIGMA}], "is the same for every run"),
    ([{"path": "/bodies/0/name", **SIGMA}], "use 'discrete' or 'grid'"),
    ([{"path": "/bodies/0/body_axes", **SIGMA}], "use 'rotation'"),
    ([{"path": "/bodies/0/body_axes/quaternion/0", **SIGMA}], "name the whole rotation"),
    ([{**MASS, "rotation": {"sigma": 1}}], "must name a rotation or a vector"),
    ([{"path": "/bodies/0/inertia", "rotation": {"sigma": 1}}], "must name a rotation or a vector"),
    ([{**MASS, "normal": {"sigma": "1 m"}}], "'m' is not a unit of mass"),
    ([{**MASS, "normal": {"sigma": -1}}], "must not be negative"),
    ([{**MASS, "normal": {"sigma": 1, "cut": 0}}], "at least 0.5"),
    ([{**MASS, "normal": {"sigma": [1, 2]}}], "must be a number"),
    ([{"path": "/bodies/0/inertia", "normal": {"sigma": [1, 2]}}], "must be an array of 3 numbers"),
    ([{**MASS, "uniform": [2, 1]}], "its low is above its high"),
    ([{**MASS, "uniform": {"value": [1, 2], "unit": "s"}}], "'s' is not a unit of mass"),
    ([{**MASS, "uniform": [1]}], "must be [low, high]"),
    ([{**MASS, "discrete": []}], "must list from 1"),
    ([{**MASS, "discrete": [1, 2], "weights": [0, 0]}], "above zero"),
    ([{**MASS, "grid": {"from": 1, "to": 2, "count": 1e9}}], "must be a whole number from 2"),
    ([{"path": "/bodies/0/body_axes", "grid": [{"axis": [0, 0, 0], "angle": 1}]}],
     "with choice 0: /bodies/0/body_axes"),
    ([{**MASS, **SIGMA, "uniform": [1, 2]}], "cannot both be given"),
    ([MASS], "must have one of the keys"),
    ([{**MASS, **SIGMA}, {**MASS, "scale": {"sigma": 0.1}}], "already dispersed by /dispersions/0"),
    ([{**MASS, **SIGMA}, {"path": "/bodies/0", "grid": [PROBE]}], "already dispersed by /dispersions/0"),
    ([{**MASS, **SIGMA, "name": "a.x"}], "there is already a column 'a.x'"),
])
def test_bad_dispersions_are_refused(berth, dispersions, phrase):
    berth.write({**INSTANT, "bodies": [{**PROBE, "body_axes": {"quaternion": [1, 0, 0, 0]}}],
                 "dispersions": dispersions})
    for command in ("check", "run", "sweep"):
        said = berth(command, "scenario.json", status=2).stderr
        assert phrase in said and "scenario.json: /dispersions/" in said
    assert not (berth.folder / "results").exists()
