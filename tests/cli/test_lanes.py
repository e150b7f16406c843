"""Whatever a run has, it gives the same bytes in a vector lane as alone."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from random_scenario import BODIES, IN_LANES, Draw, in_orbit, random_scenario
from sweeps import PROBE, Table, sweep

METHODS = [{"method": "rk4", "step": 0.01}, {"tolerance": 1e-9}, {"method": "midpoint", "step": 0.005}]


def in_earth_orbit(scenario, draw):
    """Low, and at the edge of the shadow."""
    scenario["epoch"] = "2020-03-20T04:00:00 UTC"
    scenario["environment"] = {
        "central_body": "earth", "gravity": {"model": "gemt1", "degree": 4}, "third_bodies": ["sun", "moon"],
        "gravity_torque": {"degree": draw.choice([0, 3])}, "relativity": {},
        "atmosphere": {"model": "met", "f107": 150, "f107_mean": 150, "ap": 15, "wind": {"velocity": draw.vector(50)}}}
    in_orbit(scenario, position=(-1.62e6, 6.38e6, 0), velocity=(-7540, -1915, 0))
    scenario["bodies"][0].update(drag={"cd": 2, "area": 9, "center_of_pressure": draw.vector(1)},
                                 radiation={"cr": 1.2, "area": 9})
    for body in scenario["bodies"]:
        for surface in body.get("surfaces", []):
            surface["optical"] = {"albedo": 0.4, "diffuse": 0.5, "emissivity": 0.8, "heat_capacity_per_area": 900}


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[] if seed < 3 else pytest.mark.long) for seed in range(36)])
def test_a_random_sweep_has_the_same_rows_in_lanes(berth, seed):
    draw = Draw(seed, 1)
    scenario = random_scenario(seed, [name for name in IN_LANES if draw.number(0, 1) < 0.55])
    if "shading" in scenario:
        scenario["shading"] = False
    if seed % 2:
        in_earth_orbit(scenario, draw)
    scenario["integrator"] = METHODS[seed % 3]
    scenario["dispersions"] = [
        *({"path": f"/bodies/{body}/mass", "uniform": [50, 150]} for body in range(len(BODIES))),
        {"path": "/bodies/0/state/rate", "normal": {"sigma": 0.2}}]
    path = berth.write(scenario)
    together = berth("sweep", path, "--out", "together", "--runs", 11, "--threads", 1).stdout
    berth("sweep", path, "--out", "alone", "--runs", 11, "--no-lanes")
    assert "took steps in vector lanes" in together
    assert {row["status"] for row in Table(berth.folder / "alone/runs.csv").rows} == {"ok"}
    assert (berth.folder / "together/runs.csv").read_bytes() == (berth.folder / "alone/runs.csv").read_bytes()


def test_a_watch_finds_what_happens_within_a_span_of_fixed_steps(berth):
    """A spinning body passes another at 2 m, in a thousandth of the run."""
    passer = {**PROBE, "name": "b", "state": {"position": [-100, 2, 0], "velocity": [30, 0, 0], "rate": [0, 0, 0.1]}}
    apart = {"body": "b", "to": "a", "quantity": "distance"}
    table = sweep(berth, {
        "duration": 60, "integrator": {"method": "rk4", "step": 0.01}, "output": {"every": 60},
        "bodies": [PROBE, passer],
        "events": [{"name": "near", "when": {**apart, "below": 2.5}, "delta_v": {"body": "b", "velocity": [10, 0, 0]}}],
        "dispersions": [{"path": "/bodies/1/state/velocity/0", "uniform": [20, 40]}],
        "measures": [{"name": "miss", "least": apart}]}, "--runs", 9, "--threads", 1)
    speed = table["/bodies/1/state/velocity/0"]
    near = 98.5 / speed
    assert table["miss"] == pytest.approx(np.full(9, 2), abs=1e-12)
    assert table["miss.time"] == pytest.approx(near + 1.5 / (speed + 10), abs=1e-8)
    assert table["b.x"] == pytest.approx(-1.5 + (60 - near) * (speed + 10), abs=1e-9)


def test_a_point_that_dips_into_a_tube_for_a_few_steps_is_measured(berth):
    """It is pushed back at 1 m/s2, and is inside for 9 steps."""
    tube = {**PROBE, "points": {"mouth": {"position": [0, 0, 0]}}}
    visitor = {**PROBE, "name": "b", "state": {"position": [1.999, 0.25, 0], "velocity": [-2, 0, 0]}}
    table = sweep(berth, {
        "duration": 5, "integrator": {"method": "rk4", "step": 0.01}, "output": {"every": 5}, "bodies": [tube, visitor],
        "loads": [{"body": "b", "force": [10, 0, 0]}],
        "dispersions": [{"path": "/bodies/1/state/position/1", "uniform": [0.1, 0.9]}],
        "measures": [{"name": "gap", "clearance": {"body": "b", "to": "a", "to_point": "mouth", "to_radius": 1}}]},
        "--runs", 9)
    assert table["gap"] == pytest.approx(1 - table["/bodies/1/state/position/1"], abs=1e-12)


@pytest.mark.parametrize("integrator", [{}, {"method": "rk4", "step": 2}])
def test_a_graze_of_the_penumbra_is_found(berth, integrator):
    """For some seconds the limb cuts a segment from the Sun's disc, which is 0.2676 degrees in radius."""
    orbit = {"semi_major_axis": 7078137, "inclination": "90 deg", "raan": 1.124, "true_anomaly": 0}
    table = sweep(berth, {
        "epoch": "2020-03-20T04:00:00 UTC", "duration": 14500, "integrator": integrator, "output": {"every": 14500},
        "environment": {"central_body": "earth"}, "bodies": [{**PROBE, "state": {"orbit": orbit}}],
        "dispersions": [{"path": "/bodies/0/state/orbit/raan", "uniform": [1.1238, 1.1241]},
                        {"path": "/bodies/0/state/orbit/true_anomaly", "uniform": [-0.1, 0.1]}],
        "measures": [{"name": name, "least": {"body": "a", "quantity": name, "start": 8000}}
                     for name in ("lit_share", "shadow_margin")]}, "--runs", 24)
    cut = np.arccos(table["shadow_margin"] / np.radians(0.2676))
    assert 1 - table["lit_share"] == pytest.approx((cut - np.sin(cut) * np.cos(cut)) / np.pi, rel=0.1)


def test_a_watch_does_not_move_the_warning_of_a_long_step(berth):
    spun = {"duration": 40, "integrator": {"method": "midpoint", "step": 0.1}, "output": {"every": 40},
            "bodies": [{"name": "a", "mass": 400, "inertia": [90, 120, 150], "state": {"rate": [0.01, 0.02, 0.01]}}],
            "loads": [{"body": "a", "torque": [3, 1, 20], "start": 5}],
            "dispersions": [{"path": "/loads/0/torque", "scale": {"uniform": [0.01, 2]}}]}
    warnings = []
    for quantity in ("wx", "kinetic_energy"):  # Only the first is watched in spans.
        measures = [{"name": "most", "greatest": {"body": "a", "quantity": quantity}}]
        berth("sweep", berth.write({**spun, "measures": measures}), "--out", quantity, "--runs", 40)
        warnings.append([row["message"] for row in Table(berth.folder / quantity / "runs.csv").rows])
    assert warnings[0] == warnings[1] and sum("is too long" in text for text in warnings[0]) > 10


def test_the_code_for_a_vector_unit_has_no_function_that_the_rest_could_share():
    """The linker might keep that copy, which a processor without the unit could not run."""
    objects = list(Path(os.environ["BERTH_BUILD_DIR"]).rglob("*.simd.cpp.o"))
    assert len(objects) >= 2
    symbols = subprocess.run(["nm", "--demangle", *objects], check=True, capture_output=True, text=True).stdout
    shared = [line.split(" W ")[1] for line in symbols.splitlines() if " W " in line]
    assert [name for name in shared if "xsimd::" not in name and name != "__clang_call_terminate"] == []
