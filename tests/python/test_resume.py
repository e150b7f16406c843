"""A random scenario goes on from a snapshot, taken at any time, to the same bytes."""

import berth
import numpy as np
import pytest
from random_scenario import BODIES, random_scenario


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(14))
def test_a_resumed_run_gives_the_same_bytes(seed):
    # The last are welded trees, whose conditions are followed over spans of steps.
    scenario = random_scenario(seed, ["conditions", "docking", "loads"] if seed >= 12 else None)
    if seed // 2 % 2 or seed >= 12:
        scenario["integrator"] = {"method": "rk4", "step": 0.01}
    whole = berth.Simulation(scenario)
    whole.run()

    pieces = berth.Simulation(scenario)
    for time in np.sort([1, *np.random.default_rng(seed).uniform(0, 5, 6)]):
        pieces.advance_to(time)
        snapshot, pieces = pieces.snapshot(), berth.Simulation(scenario)
        pieces.restore(snapshot)
    pieces.run()
    assert pieces.results().events == whole.results().events
    for body in BODIES:
        assert pieces.state(body).position.tobytes() == whole.state(body).position.tobytes()
        assert pieces.state(body).rate.tobytes() == whole.state(body).rate.tobytes()
