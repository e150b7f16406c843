"""Runs and stepping, against closed forms and against the program."""
import gc
import json
import signal
import subprocess
import threading
import weakref

import berth
import numpy as np
import pytest
from programs import BUILD, ROOT, output_of
from pytest import approx
from scipy.spatial.transform import Rotation

APOLLO = ROOT / "validation/apollo/scenario.json"
PROGRAM = BUILD / "apps/berth"
BALL = {"name": "ball", "mass": 2, "inertia": [1, 1, 1]}
CHIP = {"name": "chip", "mass": 1, "inertia": [1, 1, 1], "points": {"tip": {"position": [0, 1, 0]}},
        "attach": {"to": "ball", "position": [3, 0, 0]}}
ENDLESS = {"berth": 1, "duration": 1e6, "integrator": {"method": "rk4", "step": 1e-3}, "bodies": [BALL]}

pytestmark = pytest.mark.filterwarnings("ignore::berth.BerthWarning")


def scenario(*others, **state):
    return {"berth": 1, "duration": 4, "output": {"every": 0.5}, "bodies": [BALL | {"state": state}, *others]}


def test_apollo_gives_what_the_program_writes_and_matches_jeod(tmp_path):
    with pytest.warns(berth.BerthWarning) as warned:
        results = berth.run(APOLLO)
    said = output_of(PROGRAM, "run", APOLLO, "--out", tmp_path)
    assert results.comparison.passed and len(results) == 8
    assert all(str(warning.message) in said and warning.filename == __file__ for warning in warned)
    assert results.events == json.loads((tmp_path / "run.json").read_text())["events"]
    for body, trajectory in results.items():
        written = np.genfromtxt(tmp_path / f"{body}.csv", delimiter=",", names=True)
        assert trajectory.names == written.dtype.names
        assert all(np.array_equal(column, written[name]) for name, column in trajectory.columns.items())

    log = APOLLO.with_name("log_cm.csv")
    assert berth.compare(tmp_path / "cm.csv", log, position=1e-6, attitude=1e-9)
    failed = berth.compare(tmp_path / "lm.csv", log, position=1e-6)
    assert not failed and "OVER" in str(failed) and failed.details["trajectories"][0]["position"]["largest"] > 1


def test_a_dict_may_hold_arrays_and_rotations_and_be_overridden():
    start = Rotation.from_rotvec([0.3, -1.1, 0.7])
    ball = berth.run(scenario(velocity=np.array([1, 2, 3]), attitude=start, rate=(0, 0, np.float32(0.5))),
                     {"/duration": "0.1 min", "/output/columns": ["energy"]})["ball"]
    assert ball.time[-1] == 6 and len(ball.names) > 14
    assert ball.position == approx(ball.time[:, None] * ball.velocity)
    assert (start.inv() * ball.rotation).as_rotvec() == approx(ball.time[:, None] * ball.rate, abs=1e-9)


def test_composites_follow_the_events():
    assert berth.composites(APOLLO, at=11)["cm"].mass == approx(12807 * 0.45359237)
    assert berth.composites(APOLLO)["cm"].mass == approx(2948789.028822)


def test_an_error_has_the_words_of_the_program(tmp_path):
    path = tmp_path / "bad.json"
    path.write_text(json.dumps(scenario(positon=[1, 2, 3])))
    with pytest.raises(berth.InputError) as raised:
        berth.run(path)
    assert str(raised.value) in subprocess.run([PROGRAM, "check", path], capture_output=True, text=True).stderr
    assert raised.value.file == str(path) and raised.value.place.startswith("/bodies/0/state")
    with pytest.raises(berth.InputError, match="/bodies/0/state/rate/1: nan must be finite"):
        berth.run(scenario(rate=[0, np.nan, 0]))
    with pytest.raises(KeyError, match="did you mean 'ball'"):
        berth.run(scenario())["bal"]


def test_a_failed_run_keeps_its_rows():
    simulation = berth.Simulation(scenario() | {"integrator": {"method": "rk4", "step": 0.5}})
    simulation.add_load("ball", force=[1.7e308, 0, 0], start=2)
    with pytest.raises(berth.RunError):
        simulation.run()
    assert list(simulation.results()["ball"].time[:5]) == [0, 0.5, 1, 1.5, 2]


def test_a_controller_is_called_at_its_rate_and_its_output_holds():
    simulation = berth.Simulation(scenario(rate=[0, 0, 1]))
    jets = simulation.add_load("ball")
    simulation.add_controller(0.5, lambda now: now.set_load(jets, torque=-now.state("ball").rate))
    assert simulation.run()["ball"].rate[:, 2] == approx(0.5 ** np.arange(9))
    assert simulation.finished


def test_a_force_model_makes_an_oscillator():
    simulation = berth.Simulation(scenario(position=[1, 0, 0]))
    simulation.add_force_model("ball", lambda time, body: (-8 * body.state.position, [0, 0, 0]))
    ball = simulation.run()["ball"]
    assert ball.position[:, 0] == approx(np.cos(2 * ball.time), abs=1e-9)


def test_a_force_model_may_not_touch_its_simulation():
    simulation = berth.Simulation(scenario(CHIP))
    simulation.add_force_model("ball", lambda time, body: simulation.apply("detach", body="chip"))
    with pytest.raises(berth.InputError, match="a force model cannot use its simulation"):
        simulation.run()


def test_events_can_be_applied_and_any_frame_read():
    simulation = berth.Simulation(scenario(CHIP))
    simulation.advance_to(1)
    assert [simulation.state("ball", frame).position[0] for frame in ("body", "composite")] == approx([-1, 0])
    assert (simulation.parent("chip"), simulation.composite("ball").mass, simulation.properties("ball").mass) == (
        "ball", 3, 2)
    assert simulation.apply("detach", body="chip", impulse="2 N*s", direction=[1, 0, 0], point=[0, 0, 0])["time"] == 1
    simulation.advance_to(2)
    assert simulation.point_state("chip", "tip").position == approx([4, 1, 0])
    with pytest.raises(berth.InputError, match="detach"):
        simulation.apply("detatch", body="chip")


@pytest.mark.parametrize("pause", [None, 0, 1.25, 2])
def test_a_restored_run_has_the_same_rows(pause):
    simulation = berth.Simulation(scenario(CHIP, rate=[1, 2, 3]))
    if pause is not None:
        simulation.advance_to(pause)
    snapshot = simulation.snapshot()
    first = simulation.run()["chip"].table
    simulation.restore(snapshot)
    assert simulation.results()["chip"].time[-1] <= (pause or 0)
    assert np.array_equal(simulation.run()["chip"].table, first)


def test_what_a_controller_raises_reaches_the_caller_and_its_cycle_is_collected():
    class Pilot:
        def __init__(self):
            self.simulation = berth.Simulation(scenario())
            self.simulation.add_controller(1, self.steer)

        def steer(self, simulation):
            raise ZeroDivisionError

    pilot = Pilot()
    with pytest.raises(ZeroDivisionError):
        pilot.simulation.run()
    pilot = weakref.ref(pilot)
    gc.collect()
    assert pilot() is None


def test_other_threads_go_on_during_a_run_but_may_not_touch_it_and_ctrl_c_stops_it(ctrl_c):
    simulation, refusals = berth.Simulation(ENDLESS), []

    def meddle():
        while not refusals:
            try:
                simulation.state("ball")
            except berth.InputError as error:
                refusals.append(str(error))
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=meddle, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run()
    assert "another thread" in refusals[0] and not simulation.finished
    simulation.advance_to(simulation.time + 1)
