"""Joints, thrusters and wheels under a Python controller."""
import berth
import numpy as np
import pytest
from pytest import approx

CRAFT = {"berth": 1, "duration": 2, "bodies": [
    {"name": "bus", "mass": 7, "inertia": [3, 3, 3], "tanks": [{"name": "tank", "propellant": 2}],
     "thrusters": [{"name": "jet", "point": [0, 0, 0], "direction": [0, 0, 1], "thrust": 980.665, "isp": 100,
                    "tank": "tank"}],
     "wheels": [{"name": "wheel", "axis": [0, 0, 1], "inertia": 1}]},
    {"name": "rotor", "mass": 1, "inertia": [1, 1, 1], "attach": {"to": "bus", "joint": {"type": "hinge"}}}]}


def test_commands_act_and_can_be_read_back():
    simulation = berth.Simulation(CRAFT)
    simulation.set_joint_effort("rotor", 3)
    simulation.set_wheel_torque("wheel", -3)
    simulation.set_throttle("jet", 0.5)
    results = simulation.run()
    joint = simulation.joint("rotor")
    assert (joint.type, joint.locked) == ("hinge", False)
    assert np.concatenate([joint.position, joint.rate, joint.effort]) == approx([6, 6, 3])
    assert simulation.wheel_speed("wheel") == approx(-6)
    assert simulation.propellant("tank") == results["bus"].columns["tank_propellant"][-1] == approx(1)
    assert np.concatenate(simulation.attachment_load("rotor")) == approx([0, 0, 980.665 / 2 / 9, 0, 0, 3])


@pytest.mark.parametrize("body, effort, phrase", [("rotor", [1, 2], "has the shape"), ("bus", 1, "has no joint")])
def test_an_effort_must_fit_its_joint(body, effort, phrase):
    with pytest.raises(berth.InputError, match=phrase):
        berth.Simulation(CRAFT).set_joint_effort(body, effort)
