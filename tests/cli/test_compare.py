"""berth compare, with each usual cause of a mismatch planted in one of JEOD's logs or in the run beside it."""

import csv
import json
import math

import pytest

ADAPTIVE = ["--set", '/integrator={"method":"adaptive","tolerance":1e-13}']
POSITION_AND_VELOCITY, QUATERNION, RATE = slice(1, 7), slice(7, 11), slice(11, 14)


def run(berth, case, *options):
    berth("run", case / "scenario.json", "--out", "out", *options, status=None)


def edited(berth, log, columns, change):
    with open(log) as original, open(berth.folder / "edited.csv", "w") as copy:
        rows, writer = csv.reader(original), csv.writer(copy)
        writer.writerow(next(rows))
        for row in rows:
            row[columns] = change([float(text) for text in row[columns]])
            writer.writerow(row)
    return "edited.csv"


def causes(berth, ours, reference):
    result = json.loads(berth("compare", ours, reference, "--json", status=1).stdout)
    return result["trajectories"][0]["likely_causes"]


@pytest.mark.parametrize("columns, change, words", [
    (QUATERNION, lambda q: [q[0], -q[1], -q[2], -q[3]], "conjugate"),
    (QUATERNION, lambda q: q[1:] + q[:1], "reordered"),
    (POSITION_AND_VELOCITY, lambda values: [value / 0.3048 for value in values], "in feet"),
    (POSITION_AND_VELOCITY, lambda values: [value / 1000 for value in values], "in kilometres"),
    (RATE, lambda values: map(math.degrees, values), "in degrees"),
    (slice(0, 1), lambda time: [time[0] + 1 / 32], "one step (0.03125 s)"),
    (slice(0, 1), lambda time: [time[0] + 60], "one step of the samples"),
    (slice(0, 1), lambda time: [time[0] - 33], "whole seconds (33 s)"),
])
def test_a_mistake_in_the_log_is_named(berth, source, columns, change, words):
    case = source / "validation/dyncomp/run_9d"
    run(berth, case, "--set", "/duration=7200")
    (cause,) = causes(berth, "out/iss.csv", edited(berth, case / "log_iss.csv", columns, change))
    assert words in cause


def test_another_mu_is_named_under_a_field_with_harmonics_and_a_missing_drag_is_not(berth, source):
    case = source / "validation/dyncomp/run_3b"
    run(berth, case, *ADAPTIVE, "--set", "/environment/gravity/mu=3.986004415e14")
    (cause,) = causes(berth, "out/iss.csv", case / "log_iss.csv")
    assert "mu is smaller than ours by 5.5e+06" in cause

    case = source / "validation/dyncomp/run_6b"
    run(berth, case, *ADAPTIVE, "--set", "/bodies/0/drag/cd=2.2")
    assert causes(berth, "out/iss.csv", case / "log_iss.csv") == []


def test_another_frame_is_named_through_dockings(berth, source):
    case = source / "validation/lab/docking_turned_axes"
    run(berth, case, "--trick")
    lines = (berth.folder / "out/log_target.csv").read_text().splitlines(keepends=True)
    for frame, name in [("composite_body", "composite"), ("structure", "structure")]:
        header = lines[0].replace("core_body", "unused").replace(frame, "core_body")
        (berth.folder / "mislabelled.csv").write_text(header + "".join(lines[1:]))
        (cause,) = causes(berth, "out/target.csv", "mislabelled.csv")
        assert "another frame of the body" in cause
        logs = json.dumps({"target": str(berth.folder / "mislabelled.csv")})
        assert f"the {name} frame, not the body" in berth("validate", case, "--set", f"/reference/logs={logs}",
                                                          status=1).stdout


@pytest.mark.parametrize("every", [0.07, 0.3])
def test_samples_at_other_times_are_compared_through_dockings(berth, source, every):
    case = source / "validation/lab/docking_tumbling"
    run(berth, case, "--set", f"/output/every={every}")
    tolerances = ["--position", 1e-6, "--attitude", 1e-6]
    result = json.loads(berth("compare", "out/chaser.csv", case / "log_chaser.csv", "--json", *tolerances).stdout)
    assert result["trajectories"][0]["position"]["samples"] > 90


def test_the_nearest_event_comes_from_the_run_beside_the_file(berth, source):
    case = source / "validation/lab/docking_tumbling"
    run(berth, case, "--set", "/events/0/at=5.1")
    text = berth("compare", "out/chaser.csv", case / "log_chaser.csv", status=1).stdout
    assert "nearest event: attach chaser to target at 5.1 s" in text


def test_bad_usage_is_refused(berth):
    (berth.folder / "a.csv").write_text("time,x,y,z\n0,1,2,3\n")
    berth("compare", "a.csv", "a.csv", "--position", 0)
    assert "b.csv: cannot open" in berth("compare", "a.csv", "b.csv", status=2).stderr
    assert "not a unit of length" in berth("compare", "a.csv", "a.csv", "--position", "1 kg", status=2).stderr
    assert "--epoch" in berth("compare", "a.csv", "a.csv", "--epoch", "soon", status=2).stderr
    assert "NOTHING COMPARED" in berth("compare", "a.csv", "a.csv", "--rate", 1, status=1).stdout


def test_nescs_tumbling_brick_is_met_through_a_column_map(berth, shared):
    brick = {"name": "brick", "mass": "0.155404754 slug",
             "inertia": {"value": [0.00189422, 0.006211019, 0.007194665], "unit": "slug*ft2"},
             "state": {"rate": {"value": [10, 20, 30], "unit": "deg/s"}}}
    berth("run", berth.write({"duration": 30, "output": {"every": 0.1}, "bodies": [brick]}), "--out", "out")
    names = [f"bodyAngularRateWrtEi_deg_s_{axis}" for axis in ("Roll", "Pitch", "Yaw")]
    columns = json.dumps({"rate": {"columns": names, "unit": "deg/s"}})
    berth("compare", "out/brick.csv", shared / "formats/nesc/Atmos_02_sim_01.csv", "--columns", columns, "--rate", 1e-5)
