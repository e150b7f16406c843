"""Kills, interrupts, full disks and awkward names lose nothing."""

import fcntl
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

BALL = {"name": "ball", "mass": 2, "inertia": [1, 2, 2.5], "state": {"velocity": [0.1, 0, 0], "rate": [0.1, 0.2, 1]}}
SHORT = {"duration": 10, "bodies": [BALL]}
BLOWS_UP = {**SHORT, "integrator": {"method": "rk4", "step": 0.01}, "output": {"every": 1},
            "loads": [{"body": "ball", "torque": [1e300, 1e300, 0], "start": 4.5}]}
LONG = {
    "duration": 3000, "output": {"every": 5},
    "environment": {"central_body": "earth", "gravity_torque": {"degree": 0}},
    "bodies": [{**BALL, "state": {"orbit": {"semi_major_axis": 7e6, "inclination": 1}, "rate": [0.1, 0.2, 1]}},
               {"name": "lid", "mass": 1, "inertia": [1, 1, 1.5], "attach": {"to": "ball", "position": [1, 0, 0]}}],
    "events": [{"at": 700, "detach": {"body": "lid"}},
               {"when": {"body": "lid", "to": "ball", "distance": 100, "delay": 900},
                "delta_v": {"body": "lid", "velocity": [1, 0, 0]}},
               {"when": {"body": "ball", "node": "descending", "after": 2800},
                "set_mass": {"body": "ball", "mass": 1}}],
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def start(berth, *arguments):
    return subprocess.Popen([berth.path, *map(str, arguments)], cwd=berth.folder, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True)


def wait_for(condition, process):
    while process.poll() is None and not condition():
        time.sleep(0.001)


def interrupted(berth, scenario=LONG):
    """Leaves a run in `out` that Ctrl-C has stopped."""
    process = start(berth, "run", berth.write(scenario), "--out", "out", "--set", "/output/every=0.05")
    wait_for((berth.folder / "out/partial/ball.csv").exists, process)
    process.send_signal(signal.SIGINT)
    assert "berth resume out" in process.communicate()[0]
    assert process.returncode == 130


@pytest.mark.parametrize("integrator", [{"method": "adaptive"}, {"method": "rk4", "step": 0.02}])
@pytest.mark.long
def test_a_run_killed_at_random_moments_resumes_to_the_same_bytes(berth, integrator):
    scenario = berth.write({**LONG, "integrator": integrator})
    berth("run", scenario, "--out", "whole")
    berth("run", berth.write(SHORT, "earlier.json"), "--out", "out")
    earlier, whole, out = contents(berth.folder / "out"), contents(berth.folder / "whole"), berth.folder / "out"
    moments, kills = random.Random(1), 0
    process = start(berth, "run", scenario, "--out", "out", "--checkpoint-every", "1 min")
    wait_for((out / "partial/checkpoint").exists, process)
    while process.poll() is None or process.returncode == -signal.SIGKILL:
        if process.returncode is not None:
            kills += 1
            assert contents(out) in (earlier, whole) or contents(out / "replaced") == earlier
            process = start(berth, "resume", "out")
        time.sleep(moments.uniform(0, 0.02) * (1 + kills / 4))
        process.kill()
        output = process.communicate()[0]
    assert process.returncode == 0, output
    assert kills > 0
    assert contents(out) == whole
    assert sorted(os.listdir(out)) == sorted(whole)


@pytest.mark.long
def test_ctrl_c_stops_cleanly_and_can_be_resumed(berth):
    interrupted(berth)
    assert berth.json("out/partial/run.json")["status"] == "partial"
    assert not (berth.folder / "out/run.json").exists()
    assert "Resuming at t = " in berth("resume", "out").stdout
    berth("run", "scenario.json", "--out", "whole", "--set", "/output/every=0.05")
    assert contents(berth.folder / "out") == contents(berth.folder / "whole")
    assert "Nothing to resume" in berth("resume", "out").stdout


def test_a_changed_input_or_a_damaged_checkpoint_is_refused(berth):
    interrupted(berth)
    partial = berth.folder / "out/partial"
    saved = contents(partial)
    berth.write({**LONG, "duration": 2999})
    assert "scenario.json: this input has changed" in berth("resume", "out", status=2).stderr
    berth.write(LONG)
    for damaged in (saved["checkpoint"][:-9], saved["checkpoint"].replace(b"ball", b"bell").replace(b"/", b"_"), b""):
        (partial / "checkpoint").write_bytes(damaged)
        assert "checkpoint: the saved state is damaged" in berth("resume", "out", status=2).stderr
    (partial / "checkpoint").write_bytes(saved["checkpoint"])
    assert contents(partial) == saved
    (partial / "ball.csv").write_bytes(saved["ball.csv"][:100])
    assert "ball.csv: rows that the checkpoint counts on" in berth("resume", "out", status=2).stderr


def test_a_new_run_sets_an_unfinished_one_aside(berth):
    interrupted(berth)
    saved = contents(berth.folder / "out/partial")
    assert "partial-1" in berth("run", berth.write(SHORT, "other.json"), "--out", "out").stderr
    assert contents(berth.folder / "out/partial-1") == saved


def test_a_failed_run_keeps_its_rows_and_spares_earlier_results(berth):
    assert "stopped being finite" in berth("run", berth.write(BLOWS_UP), "--out", "new", status=3).stderr
    assert [row["time"] for row in berth.rows("new/ball.csv")] == [0, 1, 2, 3, 4]
    assert berth.json("new/run.json")["status"] == "failed"

    berth("run", berth.write(SHORT), "--out", "out")
    earlier = contents(berth.folder / "out")
    assert "out/partial" in berth("run", berth.write(BLOWS_UP), "--out", "out", status=3).stdout
    assert contents(berth.folder / "out") == earlier
    assert len(berth.rows("out/partial/ball.csv")) == 5
    assert berth.json("out/partial/run.json")["status"] == "failed"


def test_a_full_disk_spares_earlier_results_and_the_run_can_be_resumed(berth):
    berth("run", berth.write(SHORT, "earlier.json"), "--out", "out")
    earlier = contents(berth.folder / "out")
    done = berth("run", berth.write(LONG), "--out", "out", "--checkpoint-every", 200, status=3,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert "cannot write the file" in done.stderr
    assert contents(berth.folder / "out") == earlier
    assert berth.json("out/partial/run.json")["status"] == "partial"
    berth("resume", "out")
    berth("run", "scenario.json", "--out", "whole")
    assert contents(berth.folder / "out") == contents(berth.folder / "whole")


def test_a_folder_that_cannot_be_written_is_named(berth):
    scenario = berth.write(SHORT)
    assert "scenario.json/out: cannot make" in berth("run", scenario, "--out", "scenario.json/out", status=3).stderr
    assert "/proc/partial: cannot write" in berth("run", scenario, "--out", "/proc", status=3).stderr


def test_a_second_run_into_a_folder_in_use_is_refused(berth):
    berth("run", berth.write(SHORT), "--out", "out")
    earlier = contents(berth.folder / "out")
    held = os.open(berth.folder / "out", os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    assert "another berth is writing" in berth("run", berth.write(LONG), "--out", "out", status=3).stderr
    os.close(held)
    assert contents(berth.folder / "out") == earlier


def test_a_kill_while_results_are_moved_up_is_made_good(berth):
    berth("run", berth.write(LONG), "--out", "whole")
    berth("run", berth.write({**SHORT, "bodies": [{**BALL, "name": "old"}]}), "--out", "out")
    out, whole = berth.folder / "out", berth.folder / "whole"
    shutil.copytree(out, out / "replaced")
    shutil.copytree(whole, out / "partial")
    shutil.copy(whole / "run.json", out / "partial/ready.json")
    (out / "run.json").unlink()
    (out / "partial/ball.csv").rename(out / "ball.csv")
    berth("resume", "out")
    assert contents(out) == contents(whole)
    assert sorted(os.listdir(out)) == ["ball.csv", "lid.csv", "report.data", "run.json"]


def test_a_kill_just_after_results_are_moved_up_leaves_nothing_to_resume(berth):
    berth("run", berth.write(SHORT), "--out", "out")
    out = berth.folder / "out"
    whole = contents(out)
    shutil.copytree(out, out / "replaced")
    (out / "partial").mkdir()
    assert "Nothing to resume" in berth("resume", "out").stdout
    assert contents(out) == whole
    assert sorted(os.listdir(out)) == sorted(whole)


def test_a_new_run_removes_only_what_the_last_one_wrote(berth):
    berth("run", berth.write(LONG), "--out", "out")
    (berth.folder / "out/notes.csv").write_text("mine")
    berth("run", berth.write(SHORT), "--out", "out")
    assert sorted(os.listdir(berth.folder / "out")) == ["ball.csv", "notes.csv", "report.data", "run.json"]
    (berth.folder / "out/partial").mkdir()
    (berth.folder / "out/partial/thesis.txt").write_text("mine")
    assert "needs this name" in berth("run", "scenario.json", "--out", "out", status=3).stderr
    assert (berth.folder / "out/partial/thesis.txt").exists()


def test_no_name_writes_outside_the_folder(berth):
    names = ["../up", "/etc/x", "a\\b", "..", "a%2Fb", "a/b", "NUL", "Stage 1, \"S-IC\"", "é"]
    scenario = berth.write({"duration": 0, "bodies": [{**BALL, "name": name} for name in names]})
    berth("run", scenario, "--out", "deep/out")
    record = berth.json("deep/out/run.json")
    assert [body["name"] for body in record["bodies"]] == names
    assert set(os.listdir(berth.folder / "deep/out")) == {"run.json", *record["files"]}
    assert os.listdir(berth.folder / "deep") == ["out"]
    assert len(set(record["files"]) - {"report.data"}) == len(names)


def test_more_bodies_than_file_handles(berth):
    bodies = [{**BALL, "name": f"b{i}"} for i in range(300)]
    berth("run", berth.write({"duration": 1, "output": {"every": 0.02}, "bodies": bodies}), "--out", "out",
          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert len(berth.rows("out/b299.csv")) == 51


def test_a_scenario_saved_by_windows_gives_the_same_rows(berth):
    berth("run", berth.write(SHORT), "--out", "clean")
    text = "// Saved by Notepad\n" + json.dumps({"berth": 1, **SHORT}, indent=1)
    for encoding in ("utf-8-sig", "utf-16"):
        (berth.folder / "saved.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        berth("run", "saved.json", "--out", "saved")
        assert berth.rows("saved/ball.csv") == berth.rows("clean/ball.csv")
