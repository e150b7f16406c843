"""Measures against closed forms, whatever the integrator and however seldom the run is sampled."""

import numpy as np
import pytest

from sweeps import PROBE, Table, sweep

METHODS = [{"integrator": integrator, "output": {"every": every}}
           for integrator in ({"method": "adaptive"}, {"method": "rk4", "step": 0.005}) for every in (10, 0.37)]
PAIR = {"body": "a", "to": "b"}


@pytest.mark.parametrize("method", METHODS)
def test_closest_approach_of_a_flyby(berth, method):
    passer = {**PROBE, "name": "b", "state": {"position": [-700, 1, 0], "velocity": [100, 0, 0]}}
    table = sweep(berth, {
        "duration": 10, **method, "bodies": [PROBE, passer],
        "dispersions": [{"name": "miss", "path": "/bodies/1/state/position/1", "uniform": [0.01, 1]},
                        {"name": "v", "path": "/bodies/1/state/velocity/0", "uniform": [90, 110]}],
        "measures": [{"name": "all", "closest_approach": PAIR},
                     {"name": "early", "closest_approach": {**PAIR, "stop": 2.001}},
                     {"name": "late", "closest_approach": {**PAIR, "start": 9.001}},
                     {"name": "then", "distance": {**PAIR, "at": 2.001}},
                     {"name": "last", "distance": PAIR},
                     {"name": "speed", "speed": PAIR},
                     {"name": "never", "distance": {**PAIR, "at": 11}}]}, "--runs", 8)
    for name, time in {"all": 700 / table["v"], "early": 2.001, "late": 9.001, "then": 2.001, "last": 10}.items():
        assert table[name] == pytest.approx(np.hypot(table["miss"], table["v"] * time - 700), abs=1e-10)
    assert table["all.time"] == pytest.approx(700 / table["v"], abs=1e-12)
    assert table["speed"] == pytest.approx(table["v"])
    assert np.isnan(table["never"]).all()
    summary = {column["name"]: column for column in berth.json("out/sweep.json")["columns"]}
    assert [run for run, _ in summary["all"]["worst_runs"]] == list(np.argsort(table["miss"])[:5])


@pytest.mark.parametrize("method", METHODS)
def test_closest_approach_of_a_point_on_a_spinning_body(berth, method):
    spinner = {**PROBE, "points": {"tip": {"position": [2, 0, 0]}}, "state": {"rate": [0, 0, 1]}}
    table = sweep(berth, {
        "duration": 10, **method, "bodies": [spinner, {**PROBE, "name": "b", "state": {"position": [0, 5, 0]}}],
        "dispersions": [{"name": "w", "path": "/bodies/0/state/rate/2", "uniform": [0.2, 0.7]}],
        "measures": [{"closest_approach": {**PAIR, "point": "tip"}}]}, "--runs", 4)
    assert table["closest_approach"] == pytest.approx(3, abs=1e-10)
    assert table["closest_approach.time"] == pytest.approx(np.pi / 2 / table["w"], abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_peak_rate_of_a_tumble(berth, method):
    table = sweep(berth, {
        "duration": 10, **method, "bodies": [{**PROBE, "state": {"rate": [1, 0.2, 0.3]}}],
        "dispersions": [{"name": "w", "path": "/bodies/0/state/rate/0", "uniform": [1, 2]}],
        "measures": [{"peak_rate": {"body": "a"}},
                     {"name": "across", "peak_rate": {"body": "a", "across": [5, 0, 0]}}]}, "--runs", 4)
    # The one peaks where the second component is zero and the other where the third is. Energy and momentum then fix
    # the squares of the two that are left.
    kept = np.array([[2, 3, 4], [4, 9, 16]]) @ np.array([table["w"]**2, [0.04] * 4, [0.09] * 4])
    assert table["peak_rate"] == pytest.approx(np.sqrt(np.linalg.solve([[2, 4], [4, 16]], kept).sum(axis=0)), abs=1e-9)
    assert table["across"] == pytest.approx(np.sqrt(np.linalg.solve([[2, 3], [4, 9]], kept)[1]), abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_clearance_ends_as_the_point_leaves_the_tube(berth, method):
    nozzle = {**PROBE, "state": {"position": [-2, 0, 0.1], "velocity": [1, 0.1, 0]}}
    tube = {**PROBE, "name": "b", "points": {"mouth": {}}}
    table = sweep(berth, {
        "duration": 10, **method, "bodies": [nozzle, tube],
        "dispersions": [{"name": "v", "path": "/bodies/0/state/velocity/0", "uniform": [0.25, 2]}],
        "measures": [{"clearance": {**PAIR, "radius": 1, "to_point": "mouth", "to_radius": 1.3}}]}, "--runs", 8)
    assert table["clearance"] == pytest.approx(0.3 - np.hypot(0.1, 0.2 / table["v"]), abs=1e-12)
    assert table["clearance.time"] == pytest.approx(2 / table["v"], abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_moments_follow_an_event_that_a_condition_sets_off(berth, method):
    mover = {**PROBE, "name": "b", "state": {"position": [1, 0, 0], "velocity": [1, 0, 0]}}
    turn = {"name": "turn", "when": {**PAIR, "distance": 5}, "delta_v": {"body": "b", "velocity": [-3, 0, 0]}}
    table = sweep(berth, {
        "duration": 10, **method, "bodies": [PROBE, mover], "events": [turn],
        "dispersions": [{"name": "v", "path": "/bodies/1/state/velocity/0", "grid": [0.1, 0.7, 1.3]}],
        "measures": [{"event_time": "turn"},
                     {"speed": {**PAIR, "at": {"event": "turn"}}},
                     {"distance": {**PAIR, "at": {"event": 0, "delay": 0.5}}},
                     {"closest_approach": {**PAIR, "start": {"event": "turn"}, "stop": {"event": 0, "delay": 1}}}]})
    v = np.array([np.nan, 0.7, 1.3])
    expected = {"event_time": 4 / v, "speed": 3 - v, "distance": 5 - (3 - v) / 2, "closest_approach": 2 + v}
    for name, values in expected.items():
        assert table[name] == pytest.approx(values, abs=1e-11, nan_ok=True)
    assert "never met" in table.rows[0]["message"]


@pytest.mark.parametrize("method", METHODS)
def test_moments_follow_what_a_mechanism_does(berth, method):
    def slider(name, side):
        joint = {"type": "slide", "axis": [side, 0, 0], "rate": 1, "latch": 2 + side}
        return {**PROBE, "name": name, "attach": {"to": "a", "joint": joint}}
    table = sweep(berth, {
        "duration": 10, **method,
        "bodies": [{**PROBE, "attach": {"to_frame": "inertial"}}, slider("b", 1), slider("c", -1)],
        "dispersions": [{"name": "v", "path": "/bodies/1/attach/joint/rate", "uniform": [0.5, 2]}],
        "measures": [{"name": "second", "event_time": {"kind": "latch", "occurrence": 2}},
                     {"distance": {**PAIR, "at": {"kind": "latch", "delay": 0.25}}}]}, "--runs", 3)
    assert table["second"] == pytest.approx(3 / table["v"], abs=1e-9)
    assert table["distance"] == pytest.approx(1.25 * table["v"], abs=1e-9)


def test_the_stage_separation_has_the_tip_off_of_its_impulse(berth, source):
    only_offset = '/dispersions=[{"name": "y", "path": "/events/0/detach/point/1", "normal": {"sigma": 0.025}}]'
    scenario = source / "scenarios/stage_separation.json"
    said = berth("sweep", scenario, "--runs", 10, "--out", "out", "--set", only_offset)
    table = Table(berth.folder / "out/runs.csv")
    assert table["tip_off_rate"] == pytest.approx(7000 * np.abs(table["y"]) / 160000, rel=1e-9)
    assert all(0.2 < table["clearance"]) and all(table["clearance"] < 0.3)
    assert "Worst clearance: run" in said.stdout and "deg/s" in said.stdout


@pytest.mark.parametrize("measures, phrase", [
    ([{"peak_rate": {"body": "c"}}], '/measures/0/peak_rate/body: "c" is not known'),
    ([{"distance": {**PAIR, "point": "nose"}}], '/measures/0/distance/point: "nose" is not known'),
    ([{"event_time": "kik"}], "did you mean 'kick'?"),
    ([{"event_time": 1}], "must be a whole number from 0 to 0"),
    ([{"rate": {"body": "a", "start": 1}}], "unknown key 'start'"),
    ([{"peak_rate": {"body": "a", "start": 2, "stop": 1}}], "must be after the start"),
    ([{"clearance": {**PAIR, "to_point": [0, 0, 0], "to_radius": 1}}], "must be the name of a point"),
    ([{"speed": PAIR}, {"speed": PAIR}], "/measures/1: there is already a column 'speed'"),
])
def test_bad_measures_are_refused(berth, measures, phrase):
    berth.write({"duration": 1, "bodies": [PROBE, {**PROBE, "name": "b"}], "measures": measures,
                 "events": [{"name": "kick", "at": 0, "delta_v": {"body": "a", "velocity": [1, 0, 0]}}]})
    assert phrase in berth("check", "scenario.json", status=2).stderr
