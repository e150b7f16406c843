"""Sweeps, against a closed form and against the program."""
import json
import signal
import threading

import berth
import numpy as np
import pytest
from programs import BUILD, output_of

PUSHED = {"berth": 1, "duration": 2, "integrator": {"method": "rk4", "step": 0.1}, "output": {"every": 2},
          "bodies": [{"name": "ball", "mass": 2, "inertia": [1, 1, 1]}],
          "loads": [{"body": "ball", "force": [3, 0, 0]}],
          "dispersions": [{"path": "/bodies/0/mass", "uniform": [-1, 9]}]}


def test_a_sweep_gives_the_rows_of_the_program_and_says_which_runs_failed(tmp_path):
    with pytest.warns(berth.BerthWarning, match="of 100 runs failed"):
        sweep = berth.sweep(PUSHED, runs=100, seed=7, threads=2)
    mass = sweep["/bodies/0/mass"]
    assert np.array_equal(sweep.ok, mass > 0) and 0 < len(sweep.failures) < 30
    assert sweep["ball.x"][sweep.ok] == pytest.approx(6 / mass[sweep.ok])
    assert np.isnan(sweep["ball.x"][~sweep.ok]).all() and sweep.units["ball.x"] == "m"

    (tmp_path / "pushed.json").write_text(json.dumps(PUSHED))
    berth.sweep(tmp_path / "pushed.json", {"/dispersions/0/uniform/0": 1}, runs=20, seed=7, out=tmp_path / "ours")
    output_of(BUILD / "apps/berth", "sweep", "pushed.json", "--set", "/dispersions/0/uniform/0=1", "--runs", 20,
              "--seed", 7, "--out", "theirs", cwd=tmp_path)
    assert (tmp_path / "ours/runs.csv").read_bytes() == (tmp_path / "theirs/runs.csv").read_bytes()
    with pytest.raises(berth.InputError, match="seed is -1"):
        berth.sweep(PUSHED, seed=-1)


def test_ctrl_c_stops_a_sweep(ctrl_c):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        berth.sweep(PUSHED, {"/duration": 1e5, "/output/every": 1e5}, runs=100_000)
