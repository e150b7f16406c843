"""Clearances against closed forms."""

import json
import math

import numpy as np
import pytest
from contacts import Flown, body, box, scene, sphere
from pytest import approx
from sweeps import sweep

GAP = {"clearances": [{"name": "gap", "body": "a", "to": "b"}]}


@pytest.mark.parametrize("integrator", [{}, {"method": "rk4", "step": 0.5}])
def test_the_least_is_found_between_samples_with_its_parts(berth, integrator):
    station = [box(2, 2, 2, name="hub"),
               {"shape": "capsule", "name": "mast", "radius": 0.1, "length": 4, "position": [0, 0, 3]}]
    debris = body("b", sphere(0.2), position=[-333, 2, 4], velocity=[100, 0, 0])
    run = Flown(berth, scene(body("a", station), debris, contact=GAP, duration=10, integrator=integrator,
                             events=[{"when": {"body": "a", "quantity": "gap_clearance", "below": 2.2}, "record": {}}]))
    assert run.record["clearances"] == [{"name": "gap", "least": approx(1.7, abs=1e-10), "time": approx(3.33, abs=1e-6),
                                         "body": "a", "collider": "mast", "to": "b", "to_collider": "collider 0"}]
    assert run.record["events"][0]["time"] == approx(3.315, abs=1e-10)
    assert run("a", "gap_clearance")[0] == approx(math.hypot(332, 1, 3) - 0.2, abs=1e-10)


@pytest.mark.parametrize("integrator", [{}, {"method": "rk4", "step": 0.01}])
def test_a_knob_on_a_long_wall_is_not_stepped_over(berth, integrator):
    """The clearance is 0.4 m throughout, but for a tenth of a second."""
    wall = body("a", [box(100, 0.2, 2), sphere(0.05, position=[0, 0.35, 0])])
    ball = body("b", sphere(0.1), position=[-20, 0.6, 0], velocity=[5, 0, 0])
    gap = {"body": "a", "quantity": "gap_clearance"}
    start = "/bodies/1/state/position/0"
    scenario = scene(wall, ball, contact=GAP, duration=10, integrator=integrator, output={"every": 10},
                     events=[{"name": "near", "when": {**gap, "below": 0.2}}])
    assert Flown(berth, scenario).record["clearances"][0]["least"] == approx(0.1, abs=1e-10)
    table = sweep(berth, {**scenario, "dispersions": [{"path": start, "uniform": [-22, -18]}],
                          "measures": [{"name": "gap", "least": gap}, {"name": "near", "event_time": "near"}]},
                  "--runs", 12)
    assert table["gap"] == approx(np.full(12, 0.1), abs=1e-10)
    assert table["near"] == approx((-table[start] - math.sqrt(0.35**2 - 0.25**2)) / 5, abs=1e-9)


def test_a_spinning_corner_is_followed_over_an_orbit(berth):
    """The two keep their range on one circle, so the least is when a diagonal of the plate lies along it."""
    def on_circle(name, shape, anomaly, **state):
        return body(name, shape, orbit={"semi_major_axis": 7e6, "true_anomaly": anomaly}, **state)

    run = Flown(berth, scene(on_circle("a", box(6, 8, 1), 0, rate=[0, 0, 0.002]), on_circle("b", sphere(1), 1e-5),
                             contact=GAP, duration=6000,
                             environment={"central_body": "earth", "gravity": {"mu": 4e14}}))
    assert run.record["clearances"][0]["least"] == approx(70 - 5 - 1, abs=1e-4)


def nozzle_in_interstage(**keys):
    nozzle = body("nozzle", {"shape": "cone", "radius": 0.8, "length": 2, "name": "bell"}, attach={"to": "a"})
    interstage = body("b", {"shape": "tube", "radius": 1.01, "length": 2, "thickness": 0.02}, 2, attach={"to": "a"})
    return scene({"name": "a", "mass": 1, "inertia": [1, 1, 1]}, nozzle, interstage, duration=3,
                 contact={"clearances": [{"name": "gap", "body": "a", "to": "b", "trees": True}]},
                 events=[{"at": 0.5, "detach": {"body": "b"}},
                         {"at": 0.5, "delta_v": {"body": "b", "velocity": [0.05, 0, -1]}}], **keys)


def test_between_trees_it_counts_from_their_parting(berth):
    run = Flown(berth, nozzle_in_interstage())
    assert np.isnan(run("a", "gap_clearance")[:2]).all()
    [least] = run.record["clearances"]
    # The rim passes the bell's lip after 2 s, 0.1 m aside, and goes on closing for a little as it leaves.
    assert least["least"] == approx(0.11 / math.hypot(1, 0.05) - 0.01, abs=1e-7)
    assert (least["body"], least["collider"]) == ("nozzle", "bell")


def test_it_is_a_measure_that_fails_below_zero(berth):
    scenario = scene(body("a", sphere(0.5)), body("b", sphere(0.5), position=[-5, 0, 0], velocity=[10, 0, 0]),
                     contact=GAP,
                     dispersions=[{"name": "aside", "path": "/bodies/1/state/position/1", "uniform": [0.2, 4]}],
                     measures=[{"name": "gap", "least": {"body": "a", "quantity": "gap_clearance"}}])
    table = sweep(berth, scenario, "--runs", 30)
    assert table["gap"] == approx(table["aside"] - 1, abs=1e-9)
    assert berth.json("out/sweep.json")["verdict"]["failing"] == (table["aside"] < 1).sum() > 0


def test_the_stage_hits_just_when_its_clearance_is_gone(berth, source):
    table = sweep(berth, json.loads((source / "scenarios/stage_recontact.json").read_text()), "--runs", 8, "--seed", 1)
    hits = table["clearance"] < 0
    # A tube touches by its staves, which are within 0.06% of its radius of its real wall.
    assert 0 < hits.sum() < 8 and table["blow"][hits].all() and not table["blow"][table["clearance"] > 1.1e-3].any()


def test_a_side_with_no_colliders_is_refused(berth):
    scenario = scene(body("a", sphere(1)), body("b", []), contact=GAP)
    assert "/contact/clearances/0/to: 'b' has no 'colliders'" in berth("run", berth.write(scenario), status=2).stderr
