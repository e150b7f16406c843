"""The one seeded generator of random scenarios. A new feature is one more function here, and is then in every property
that tests/cli/test_invariance.py, test_conservation.py, test_lanes.py and tests/python/test_resume.py check."""

import numpy as np
from scipy.spatial.transform import Rotation

BODIES = "abcde"
FEATURES = {}
# The features that keep momentum, and those of them that also keep energy.
CLOSED, LOSSLESS = [], []
# Those with which runs can share vector lanes.
IN_LANES = []


def feature(keeps=None, in_lanes=False):
    def register(add):
        FEATURES[add.__name__] = add
        if keeps:
            CLOSED.append(add.__name__)
        if keeps == "energy":
            LOSSLESS.append(add.__name__)
        if in_lanes:
            IN_LANES.append(add.__name__)
        return add

    return register


class Draw:
    def __init__(self, *seed):
        self.generator = np.random.default_rng(seed)

    def number(self, low, high):
        return float(self.generator.uniform(low, high))

    def vector(self, size):
        return self.generator.uniform(-size, size, 3).tolist()

    def choice(self, options):
        return options[self.generator.integers(len(options))]

    def pair(self):
        return [BODIES[index] for index in self.generator.choice(len(BODIES), 2, replace=False)]

    def pose(self, size=2):
        return {"position": self.vector(size), "orientation": {"rotation_vector": self.vector(2)}}

    def state(self):
        return {"position": self.vector(5), "velocity": self.vector(1), "attitude": {"rotation_vector": self.vector(2)},
                "rate": self.vector(0.3)}

    def body(self, name, **rest):
        axes = Rotation.from_rotvec(self.vector(2)).as_matrix()
        inertia = axes @ np.diag(self.generator.uniform(60, 100, 3)) @ axes.T
        return {"name": name, "mass": self.number(20, 200), "center_of_mass": self.vector(1),
                "inertia": inertia.tolist(), "body_axes": {"rotation_vector": self.vector(2)},
                "points": {"p": self.pose(), "q": self.pose()}, **rest}

    def connector(self, name, kind, ends=None, **rest):
        body, to = ends or self.pair()
        return {"name": name, "type": kind, "body": body, "point": self.vector(1), "to": to, "to_point": "p", **rest}


def random_scenario(seed, features=None):
    """Two stacks, a with b and c, and d with e, for 5 s. By default each feature is added with an even chance."""
    draw = Draw(seed)
    scenario = {
        "berth": 1, "duration": 5, "output": {"every": 0.5}, "rules": ["jeod", "conserving"][seed % 2],
        "integrator": {"tolerance": 1e-13}, "loads": [], "connectors": [], "events": [], "measures": [],
        "bodies": [draw.body("a", state=draw.state()), draw.body("b", attach={"to": "a", **draw.pose()}),
                   draw.body("c", attach={"to": draw.choice("ab"), **draw.pose()}), draw.body("d"),
                   draw.body("e", attach={"to": "d", "point": "p", "to_point": "q"}, state=draw.state())]}
    for name, add in FEATURES.items():
        # Each has numbers of its own, so that a new feature leaves the others' scenarios as they were.
        own = Draw(seed, *name.encode())
        if own.number(0, 1) < 0.5 if features is None else name in features:
            add(own, scenario)
    return scenario


def joints_of(scenario, *types):
    return [joint for body in scenario["bodies"] if (joint := body.get("attach", {}).get("joint"))
            and joint["type"] in types]


@feature(keeps="energy", in_lanes=True)
def joints(draw, scenario):
    for body in (body for body in scenario["bodies"] if "attach" in body):
        kind = draw.choice(["hinge", "hinge", "slide", "ball"])
        body["attach"]["joint"] = {"type": kind, "rate": draw.vector(0.3)} if kind == "ball" else {
            "type": kind, "axis": draw.vector(1), "rate": draw.number(-1, 1), "stiffness": draw.number(5, 200)}


@feature(keeps="energy", in_lanes=True)
def stops(draw, scenario):
    for joint in joints_of(scenario, "hinge", "slide"):
        joint.update(limits=[draw.number(-0.4, -0.1), draw.number(0.1, 0.4)], restitution=1)


@feature(keeps="energy", in_lanes=True)
def connectors(draw, scenario):
    scenario["connectors"] += [
        draw.connector("spring", "spring", (draw.choice("abc"), draw.choice("de")), stiffness=draw.number(5, 40),
                       length=draw.number(2, 6)),
        draw.connector("cable", "cable", stiffness=draw.number(20, 100), length=draw.number(2, 7)),
        draw.connector("table", "spring", length=draw.number(2, 5), table=[[-30, -200], [0, 0], [1, 30], [40, 300]]),
        draw.connector("pusher", "pusher", axis=draw.vector(1), stiffness=draw.number(1, 5), stroke=draw.number(1, 6),
                       end_force=draw.number(0, 10)),
        draw.connector("bushing", "bushing", stiffness=[draw.number(1, 9) for _ in "xyz"], preload=draw.vector(5))]


@feature(keeps="momentum", in_lanes=True)
def losses(draw, scenario):
    for joint in joints_of(scenario, "hinge", "slide"):
        joint.update(draw.choice([{"damping": draw.number(1, 30)}, {"friction": draw.number(5, 60)}]))
        if "limits" in joint:
            joint["restitution"] = draw.choice([0, 0.4])
    for connector in scenario["connectors"]:
        connector["damping"] = draw.number(0, 20)
    if scenario["connectors"]:
        scenario["connectors"][2]["break_force"] = draw.number(20, 90)
        scenario["events"].append({"at": 3.3, "cut": {"connector": "cable"}})


@feature(keeps="momentum", in_lanes=True)
def motors(draw, scenario):
    for joint in joints_of(scenario, "hinge", "slide")[:2]:
        joint.update(effort=draw.number(-150, 150), max_effort=draw.number(40, 150), max_rate=draw.number(0.2, 1))


@feature(keeps="energy", in_lanes=True)
def conditions(draw, scenario):
    def test(quantity, key, value, to=False):
        body, other = draw.pair()
        return {"body": body, "quantity": quantity, key: value, **({"to": other} if to else {})}

    waits = [test("closing_speed", "passes", draw.number(-0.3, 0.3), to=True), test("wx", "passes", 0),
             {"all": [test("distance", "above", draw.number(1, 4), to=True), test("wy", "below", 0)]},
             {"any": [test("wz", "passes", 0.1), test("rel_vx", "passes", 0, to=True)]}]
    scenario["events"] += [{"name": f"mark_{i}", "when": {**wait, "repeat": True}} for i, wait in enumerate(waits)]
    for kind in ("least", "greatest"):
        for quantity, relative in (("distance", True), ("rel_y", True), ("angular_rate", False), ("wy", False)):
            subject = {key: value for key, value in test(quantity, "", 0, relative).items() if key}
            scenario["measures"].append({kind: subject})


@feature(keeps="momentum", in_lanes=True)
def docking(draw, scenario):
    """By a body that is not a root. The conserving rules keep the barycentre where it is."""
    scenario["events"] += [{"at": 1, "attach": {"body": "e", "point": "q", "to": "c", "to_point": "p"}},
                           {"at": 4, "detach": {"body": "e", "from": "c", "impulse": draw.number(10, 60)}}]


@feature(keeps="momentum")
def contact(draw, scenario):
    """Large soft shapes, of which some start in overlap. The high exponent keeps their forces smooth."""
    for body in scenario["bodies"]:
        body["colliders"] = [{"shape": "sphere", "radius": draw.number(1, 2.5), **draw.pose(1),
                              "material": "left" if body["name"] in "abc" else "right"}]
    scenario["contact"] = {
        "pairs": [{"materials": ["left", "right"], "stiffness": draw.number(500, 2000), "exponent": 3,
                   "dissipation": 0.1, "friction": 0.2, "slip_speed": 0.3}],
        "clearances": [{"name": "gap", "body": "b", "to": "e"}]}


@feature(keeps="momentum")
def modes(draw, scenario):
    """Each is a mass on a spring, and moves and turns both of its body's points."""
    for body in scenario["bodies"]:
        for _ in range(draw.choice([0, 2, 3]) if body["name"] != "c" else 2):
            translation, center = draw.vector(0.8), np.add(body["center_of_mass"], draw.vector(1))
            body.setdefault("modes", []).append({
                "frequency": draw.number(3, 6), "damping_ratio": draw.choice([0, 0.05]), "rate": draw.number(-2, 2),
                "translation": translation, "rotation": np.cross(center, translation).tolist(),
                "center": center.tolist(),
                "shapes": {name: {"translation": draw.vector(0.08), "rotation": draw.vector(0.04)} for name in "pq"}})


@feature(in_lanes=True)
def reshaping(draw, scenario):
    scenario["events"] += [{"at": 2, "move": {"body": "b", **draw.pose()}},
                           {"at": 3, "set_mass": {"body": "d", "mass": draw.number(10, 20)}}]


@feature(in_lanes=True)
def loads(draw, scenario):
    scenario["environment"] = {"uniform_gravity": draw.vector(1)}
    scenario["loads"] += [{"body": "b", "force": draw.vector(30), "point": "p", "start": 0.3},
                          {"body": "e", "torque": draw.vector(30), "stop": 4.2}]


@feature()
def equipment(draw, scenario):
    scenario["bodies"][draw.choice([0, 2, 3])].update(
        tanks=[{"name": "tank", "propellant": draw.number(2, 9), "radius": 0.3, **draw.pose(0.5)}],
        thrusters=[{"name": "engine", "point": "q", "thrust": 40, "isp": 2, "tank": "tank", "burns": [{"start": 0.7}]}],
        wheels=[{"name": "wheel", "axis": draw.vector(1), "inertia": 0.5, "torque": 2,
                 "max_speed": draw.number(3, 20)}])


@feature(keeps="momentum")
def slosh(draw, scenario):
    """In a cylinder and a sphere. The surface tension is so high that the springs stay at their softest."""
    for body, shape in zip(scenario["bodies"][2:4], ({"length": 1.5}, {})):
        body.setdefault("tanks", []).append({
            "name": f"liquid_{body['name']}", "propellant": draw.number(5, 25), "capacity": 30, "radius": 0.5, **shape,
            **draw.pose(0.5), "slosh": {"surface_tension": 1, "position": draw.vector(0.05)[:2]}})


@feature()
def engines(draw, scenario):
    """One that is fed from two bodies."""
    fuel = {"name": "fuel", "propellant": draw.number(2, 9), "radius": 0.3, "blowdown": {"ratio": 3, "exponent": 1.2}}
    scenario["bodies"][4].setdefault("tanks", []).append({**fuel, **draw.pose(0.5)})
    scenario["bodies"][3].setdefault("tanks", []).append({
        "name": "oxidizer", "propellant": draw.number(1, 6), "capacity": 8, "radius": 0.6, "length": 1,
        "slosh": {"surface_tension": 0.1}})
    scenario["bodies"][4].setdefault("thrusters", []).append({
        "name": "motor", "point": "p", "isp": 2, "tank": "fuel", "oxidizer_tank": "oxidizer", "mixture_ratio": 1.5,
        "thrust_curve": [[0.4, 50], [draw.number(1, 2), 30], [3.1, 0]],
        "burns": [{"start": 0.2, "stop": 1.9}, {"start": 2.8}],
        "rise_time": 0.7, "fall_time": 0.3, "exit_radius": 0.4,
        "gimbal": {"max_angle": 0.3, "pivot": "q", "time_constant": draw.choice([0, 0.4])}})
    scenario["events"].append({"at": 0.8, "gimbal": {"thruster": "motor", "angles": draw.vector(0.2)[:2]}})


@feature(in_lanes=True)
def placing(draw, scenario):
    scenario["bodies"][1]["tanks"] = [{"name": "bottle", "propellant": 15, "radius": 0.2, **draw.pose(0.5)}]
    scenario["events"] += [
        {"at": 0.6, "delta_v": {"body": "c", "velocity": draw.vector(0.5), "axes": "structure",
                                "tank": "bottle", "isp": 5}},
        {"at": 2.6, "set_state": {"body": "d", "of": "body", "rate": draw.vector(0.3)}}]


@feature(in_lanes=True)
def surfaces(draw, scenario):
    """In a wind of a gas so cold that it is supersonic."""
    scenario.setdefault("environment", {})["atmosphere"] = {
        "model": "constant", "density": 1e-3, "temperature": 0.2, "wind": {"velocity": draw.vector(20)}}
    scenario["shading"] = draw.choice([True, False])
    for body in scenario["bodies"][1:4]:
        aero = draw.choice([{"accommodation": 0.8}, {"model": "mixed", "specular_fraction": 0.4}])
        body["surfaces"] = [{"size": [2, draw.number(1, 3)], "normal": draw.vector(1), "position": draw.vector(1),
                             "two_sided": True, "aero": {**aero, "temperature": 0.1}}]


@feature(keeps="energy", in_lanes=True)
def sensors(draw, scenario):
    """A noisy reading sets the time of an event."""
    errors = {"period": 0.31, "delay": draw.number(0, 0.7), "noise": 0.1, "bias_walk": 0.1, "point": "p"}
    scenario["bodies"][2]["sensors"] = [{"name": "gyro", "type": "gyro", **errors},
                                        {"name": "lidar", "type": "relative_pose", "to": "e", **errors}]
    scenario["events"].append({"name": "sensed", "when": {"body": "c", "quantity": "gyro_x", "passes": 0}})


@feature()
def jets(draw, scenario):
    axes = np.eye(3)
    scenario["bodies"][4].setdefault("thrusters", []).extend(
        {"name": f"jet_{axis}{way}{side}", "point": (2 * side * axes[axis - 1]).tolist(),
         "direction": (way * axes[axis] + draw.vector(0.1)).tolist(), "thrust": draw.number(60, 90),
         "min_on_time": 0.01} for axis in range(3) for way in (1, -1) for side in (1, -1))
    scenario["bodies"][4].update(
        reaction_control={"period": 0.45},
        attitude_hold={"actuator": "jets", "frequency": 0.05, "point": {"axis": draw.vector(1), "body": "a"}})


def winds_of(scenario):
    return [air["wind"]] if (air := scenario.get("environment", {}).get("atmosphere")) else []


def in_orbit(scenario, position=(7e6, 0, 0), velocity=(0, 7.5e3, 0)):
    """Gives every tree the same distance and speed, with no gravity."""
    for state in (body["state"] for body in scenario["bodies"] if "state" in body):
        state["position"] = np.add(state["position"], position).tolist()
        state["velocity"] = np.add(state["velocity"], velocity).tolist()
    for wind in winds_of(scenario):
        wind["velocity"] = np.add(wind["velocity"], velocity).tolist()
    return scenario
