"""Writing CCSDS messages and Trick logs, and starting from other programs' files."""

import json
import math
import os
import signal
import subprocess
import time

import pytest

SAT = {"name": "sat", "mass": 100, "inertia": [2, 3, 4], "center_of_mass": [1, 0, 0],
       "state": {"position": [7e6, 0, 0], "velocity": [0, 7500, 100], "rate": [0, 0, 0.01],
                 "attitude": {"axis": [1, 2, -2], "angle": 1}}}
ORBIT = {"epoch": "2020-01-01T00:00:00.25 TAI", "duration": 100, "output": {"every": 10},
         "environment": {"central_body": "earth"}, "bodies": [SAT]}
BURN = {"delta_v": {"body": "sat", "velocity": [0, 0, 50]}}
SMALL_OPM = """CCSDS_OPM_VERS = 2.0
OBJECT_NAME = SAT
CENTER_NAME = EARTH
REF_FRAME = GCRF
TIME_SYSTEM = UTC
EPOCH = 2019-12-31T23:59:23.25
X = 7100 [km]
Y = 2
Z = 3
X_DOT = 0
Y_DOT = 7.25 [km/s]
Z_DOT = 0
"""


def segments(path):
    """Each segment's keywords, with its rows under "rows"."""
    found = []
    for line in path.read_text().splitlines():
        if line == "META_START":
            found.append({"rows": []})
        elif found and " = " in line:
            found[-1].update([line.split(" = ")])
        elif line[:1].isdigit():
            found[-1]["rows"].append([line.split()[0], *map(float, line.split()[1:])])
    return found


def starting_from(berth, source, status=0, scenario=ORBIT, **state):
    path = berth.write({**scenario, "bodies": [{**SAT, "state": {"from": source, **state}}]})
    return berth("run", path, "--out", "next", status=status)


def test_b19_an_oem_is_on_the_scale_and_in_the_units_that_it_declares(berth):
    berth("run", berth.write(ORBIT), "--out", "out", "--oem", "--aem")
    (segment,) = segments(berth.folder / "out/sat.oem")
    assert list(segment)[1:] == ["OBJECT_NAME", "OBJECT_ID", "CENTER_NAME", "REF_FRAME", "TIME_SYSTEM", "START_TIME",
                                 "STOP_TIME", "INTERPOLATION", "INTERPOLATION_DEGREE"]
    assert (segment["TIME_SYSTEM"], segment["REF_FRAME"], segment["CENTER_NAME"]) == ("UTC", "GCRF", "EARTH")
    assert segment["rows"][0] == ["2019-12-31T23:59:23.250000000000", 7000, 0, 0, 0, 7.5, 0.1]

    (segment,) = segments(berth.folder / "out/sat.aem")
    assert (segment["ATTITUDE_DIR"], segment["QUATERNION_TYPE"], segment["REF_FRAME_A"]) == ("A2B", "LAST", "GCRF")
    x, y, z, w = math.sin(0.5) / 3, math.sin(0.5) * 2 / 3, -math.sin(0.5) * 2 / 3, math.cos(0.5)
    assert segment["rows"][0][1:] == pytest.approx([x, y, z, w, y / 200, -x / 200, w / 200, -z / 200], abs=1e-15)
    for name in ("sat.oem", "sat.aem"):
        text = (berth.folder / "out" / name).read_text()
        assert "\t" not in text and max(map(len, text.splitlines())) <= 254


def test_each_instant_with_events_ends_a_segment_before_them_and_starts_one_after(berth):
    events = [{"at": at, **BURN} for at in (0, 25, 25, 27, 50)] + [{"at": 95, "stop": {}}]
    scenario = berth.write({**ORBIT, "events": events})
    berth("run", scenario, "--out", "out", "--oem", "--aem")
    found = segments(berth.folder / "out/sat.oem")
    assert [len(segment["rows"]) for segment in found] == [4, 2, 4, 6]
    assert [segment["INTERPOLATION_DEGREE"] for segment in found] == ["3", "1", "3", "5"]
    for segment in found:
        assert (segment["START_TIME"], segment["STOP_TIME"]) == (segment["rows"][0][0], segment["rows"][-1][0])
    before, after = found[0]["rows"][-1], found[1]["rows"][0]
    assert after[:6] == before[:6] and after[6] - before[6] == pytest.approx(0.1)

    for name, tolerance in [("sat.oem", {"position": 1e-8, "velocity": 1e-11}), ("sat.aem", {"attitude": 1e-14})]:
        reference = json.dumps({"logs": {"sat": f"out/{name}"}, "tolerance": tolerance})
        berth("validate", scenario, "--set", f"/reference={reference}", "--json", "result.json")
        (result,) = berth.json("result.json")["cases"][0]["trajectories"]
        assert result[next(iter(tolerance))]["samples"] == 16
        assert berth("compare", "out/sat.csv", f"out/{name}").stdout.endswith("pass\n")


def test_a_tank_that_runs_dry_ends_a_segment_at_that_moment(berth):
    engine = {"name": "engine", "point": [0, 0, 0], "direction": [1, 0, 0], "thrust": 9.80665, "isp": 35,
              "tank": "tank", "burns": [{}]}
    tank = {"name": "tank", "propellant": 1, "radius": 0.1, "length": 0.2}
    scenario = berth.write({**ORBIT, "bodies": [{**SAT, "tanks": [tank], "thrusters": [engine]}]})
    berth("run", scenario, "--out", "out", "--oem")
    first, second = segments(berth.folder / "out/sat.oem")
    assert first["STOP_TIME"] == second["START_TIME"] == "2019-12-31T23:59:58.250000000000"
    assert first["rows"][-1][1:4] == second["rows"][0][1:4]


def test_a_body_that_has_landed_gets_no_more_rows(berth):
    falling = {**SAT, "name": "stone", "state": {"position": [6.379e6, 0, 0]}}
    scenario = berth.write({**ORBIT, "bodies": [SAT, falling], "events": [{"at": 55, **BURN}]})
    berth("run", scenario, "--out", "out", "--oem")
    (segment,) = segments(berth.folder / "out/stone.oem")
    assert len(segment["rows"]) == len(berth.rows("out/stone.csv")) == 3


def test_a_name_cannot_break_a_message_or_a_log(berth):
    scenario = berth.write({**ORBIT, "bodies": [{**SAT, "name": "é, {a} = [km]"}]})
    berth("run", scenario, "--out", "out", "--oem", "--trick")
    trajectory, *others = [name for name in berth.json("out/run.json")["files"] if name != "report.data"]
    assert len(others) == 2
    for name in others:
        assert (berth.folder / "out" / name).read_bytes().isascii()
        berth("compare", f"out/{trajectory}", f"out/{name}", "--position", 1e-8)


def test_what_cannot_be_written_is_refused_before_the_run(berth):
    undated = {key: value for key, value in ORBIT.items() if key != "epoch"}
    for scenario, flag, words in [(undated, "--aem", "needs an epoch"),
                                  ({**ORBIT, "environment": {}}, "--oem", "needs a central body"),
                                  ({**ORBIT, "bodies": [SAT, {**SAT, "name": "log_sat"}]}, "--trick", "rename one")]:
        assert words in berth("run", berth.write(scenario), "--out", "out", flag, status=2).stderr
    assert not (berth.folder / "out").exists()


def test_a_trick_log_has_jeods_names_and_numbers(berth, source):
    case = source / "validation/lab/docking_turned_axes"
    berth("run", case / "scenario.json", "--out", "out", "--trick")
    for ours, jeods in zip(berth.rows("out/log_target.csv"), berth.rows(case / "log_target.csv"), strict=True):
        for name, value in jeods.items():
            assert ours[name.replace("v0.", "target.")] == pytest.approx(value, abs=1e-9)
        # A JEOD matrix takes inertial coordinates to the frame's.
        state = "target.dyn_body.core_body.state.rot."
        s, x, y, z = (ours[f"{state}Q_parent_this.{part} {{--}}"]
                      for part in ("scalar", "vector[0]", "vector[1]", "vector[2]"))
        assert ours[state + "T_parent_this[0][1] {--}"] == pytest.approx(2 * (x * y - s * z), abs=1e-14)


@pytest.mark.long
def test_a_resumed_run_writes_the_same_files(berth):
    scenario = berth.write({**ORBIT, "duration": 20000, "integrator": {"method": "rk4", "step": 0.01},
                            "output": {"every": 100}, "events": [{"at": 150, **BURN}]})
    environment = {**os.environ, "SOURCE_DATE_EPOCH": "0"}
    flags = ["--oem", "--aem", "--trick", "--checkpoint-every", "1000"]
    berth("run", scenario, "--out", "whole", *flags, env=environment)
    with subprocess.Popen([berth.path, "run", scenario, "--out", "out", *flags], cwd=berth.folder) as process:
        rows = berth.folder / "out/partial/sat.csv"
        while process.poll() is None and not (rows.exists() and rows.stat().st_size > 3000):
            time.sleep(0.001)
        process.send_signal(signal.SIGKILL)
    if not (berth.folder / "out/partial/checkpoint").exists():
        pytest.skip("the run ended before it could be killed")
    berth("resume", "out", env=environment)
    for name in ("sat.oem", "sat.aem", "log_sat.csv"):
        assert (berth.folder / "out" / name).read_bytes() == (berth.folder / "whole" / name).read_bytes()


@pytest.mark.parametrize("frame", ["body", "composite", "structure"])
def test_a_run_starts_from_a_logs_first_row_in_any_frame(berth, frame):
    berth("run", berth.write(ORBIT), "--out", "out", "--trick")
    starting_from(berth, {"file": "out/log_sat.csv", "frame": frame})
    berth("compare", "next/sat.csv", "out/sat.csv", "--position", 1e-7, "--attitude", 1e-12)
    assert "whose file gives the rate" in starting_from(berth, "out/sat.csv", rate=[0, 0, 1], status=2).stderr


def test_a_first_row_that_is_not_at_time_0_is_pointed_out(berth):
    (berth.folder / "late.csv").write_text("time,x,y,z,vx,vy,vz\n5.1,7e6,0,0,0,7500,0\n")
    assert "t = 5.1 s, and is taken as time 0" in starting_from(berth, "late.csv").stderr


def test_a_run_starts_from_an_opm_of_its_epoch(berth):
    (berth.folder / "sat.opm").write_text(SMALL_OPM)
    starting_from(berth, "sat.opm", rate=[0, 0, 1])
    row = berth.rows("next/sat.csv")[0]
    assert [row[name] for name in ("x", "y", "z", "vy", "wz")] == [7.1e6, 2e3, 3e3, 7250, 1]
    later = {**ORBIT, "epoch": "2020-01-01T00:00:01 TAI"}
    assert '"2019-12-31T23:59:23.25' in starting_from(berth, "sat.opm", scenario=later, status=2).stderr
    moon = {**ORBIT, "environment": {"central_body": "moon"}}
    assert "CENTER_NAME = EARTH must be MOON" in starting_from(berth, "sat.opm", scenario=moon, status=2).stderr
