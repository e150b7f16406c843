"""Mass properties, the mass tree, merge and split, and SciPy's rotations."""
import copy

import berth
import numpy as np
import pytest
from berth import MassProperties, MassTree, MovingBody, Pose, State
from programs import ROOT
from pytest import approx
from scipy.spatial.transform import Rotation

OBLIQUE = Rotation.from_rotvec([0.3, -1.1, 0.7])
BRICK = MassProperties(2, [0.1, 0.2, 0.3], [[4, 0, -1], [0, 5, 0], [-1, 0, 3]])


def test_the_package_has_the_version_of_the_library():
    assert f'\nversion = "{berth.__version__}"\n' in (ROOT / "pyproject.toml").read_text()


def test_scipy_and_berth_turn_things_the_same_way():
    assert berth.from_scipy(Rotation.from_rotvec([0, 0, 1])) == approx([np.cos(0.5), 0, 0, np.sin(0.5)])
    stack = Rotation.random(5, random_state=1)
    assert berth.to_scipy(berth.from_scipy(stack)).as_matrix() == approx(stack.as_matrix())
    moved, matrix = BRICK.transformed(Pose([1, 2, 3], OBLIQUE)), OBLIQUE.as_matrix()
    assert moved.center == approx(matrix @ BRICK.center + [1, 2, 3])
    assert moved.inertia == approx(matrix @ BRICK.inertia @ matrix.T)


def test_mass_properties_add_subtract_and_have_principal_axes():
    cubes = [MassProperties(2, [x, x, 0], [1 / 3] * 3) for x in (-1, 0, 1)]
    whole = cubes[0] + cubes[1] + cubes[2]
    assert whole.inertia == approx(np.array([[5, -4, 0], [-4, 5, 0], [0, 0, 9]]))
    assert (whole - cubes[0]).center == approx([0.5, 0.5, 0])
    assert cubes[1].inertia_about([0, 0, 2]) == approx(np.diag([25, 25, 1]) / 3)
    moments, axes = BRICK.transformed(Pose(quaternion=OBLIQUE)).principal_axes()
    assert moments == approx(np.linalg.eigvalsh(BRICK.inertia))
    assert axes @ np.diag(moments) @ axes.T == approx(BRICK.transformed(Pose(quaternion=OBLIQUE)).inertia)


def test_the_worked_merge_under_both_rules():
    yawed = Rotation.from_euler("z", 90, degrees=True)
    parent = MovingBody(MassProperties(300, inertia=[100, 200, 250]), State(velocity=[0, 7000, 0], rate=[0, 0, 0.01]))
    child = MovingBody(MassProperties(100, inertia=[10, 20, 25]),
                       State([2.1, 0.2, 0], [-0.1, 7000.04, 0], yawed, [0, -0.02, 0]))
    whole = berth.merge(parent, child, Pose([2, 0, 0]))
    assert whole.center.position == approx([0.5, 0, 0])
    assert whole.state.rate == approx([0.4 / 110, 0, 10.3 / 575])
    kept = berth.merge(parent, child, Pose([2, 0, 0]), "conserving")
    assert kept.angular_momentum([1, 2, 3]) == approx(parent.angular_momentum([1, 2, 3])
                                                      + child.angular_momentum([1, 2, 3]), rel=1e-13)


def test_a_split_keeps_energy_and_an_impulse_keeps_momentum():
    state, pose = State([1, 2, 3], [4, 5, 6], OBLIQUE, [0.1, 0.2, 0.3]), Pose([2, 0, 1], OBLIQUE)
    whole = MovingBody(BRICK + BRICK.transformed(pose), state)
    parent, child = berth.split(state, BRICK, BRICK, pose)
    assert parent.kinetic_energy() + child.kinetic_energy() == approx(whole.kinetic_energy())
    assert child.state.relative_to(parent.state).position == approx(pose.position)
    pushed = berth.split(state, BRICK, BRICK, pose, impulse=[3, 0, 0], point=[0, 1, 0])
    assert pushed[1].linear_momentum() - child.linear_momentum() == approx(child.state.rotation.apply([3, 0, 0]))
    assert sum(piece.angular_momentum() for piece in pushed) == approx(whole.angular_momentum())


@pytest.fixture
def stack():
    tree = MassTree()
    for name in ("core", "stage", "probe"):
        tree.add_body(name, MassProperties(10, inertia=[1, 1, 1]), {"port": Pose([1, 0, 0])})
    tree.mate("stage", "port", "core", "port")
    tree.attach("probe", "stage", Pose([-2, 0, 0]))
    return tree


def test_the_tree_follows_each_edit_and_a_copy_does_not(stack):
    before = copy.copy(stack)
    assert (stack.root("probe"), stack.parent("probe"), stack.parent("core")) == ("core", "stage", None)
    assert stack.pose_in_root("probe").position == approx([4, 0, 0])
    stack.move("probe", Pose([-5, 0, 0]))
    stack.set_mass("probe", MassProperties(20))
    assert stack.pose_in_parent("probe").position == approx([-5, 0, 0])
    assert stack.composite("core").center == approx([4, 0, 0])
    stack.detach("probe", "core")
    assert (stack.composite("stage").mass, stack.properties("stage").mass) == (30, 10)
    stack.detach("probe")
    stack.remove_body("probe")
    assert list(stack) == ["core", "stage"]
    assert before.composite("core").inertia == approx(np.diag([3, 83, 83]))


@pytest.mark.parametrize("action, words", [
    (lambda tree: tree.attach("core", "probe"), "cannot attach 'core' to 'probe': .*close a loop"),
    (lambda tree: tree.detach("prob"), "there is no body 'prob'; did you mean 'probe'"),
    (lambda tree: tree.add_body("core", BRICK), "already a body of that name"),
    (lambda tree: tree.add_body("new", BRICK, {"port": Pose(quaternion=[1, 1, 0, 0])}), "not a rotation"),
    (lambda tree: tree.set_mass("core", MassProperties(float("nan"))), "not finite"),
    (lambda tree: tree.move("probe", Pose([1, 2])), r"position has the shape \(2,\), and must have \(3,\)"),
    (lambda tree: MassProperties(1) - BRICK, "the mass is negative"),
    (lambda tree: berth.merge(MovingBody(BRICK), MovingBody(BRICK), Pose(), "JEOD"), "there are: jeod, conserving"),
])
def test_a_refusal_says_why_and_changes_nothing(stack, action, words):
    with pytest.raises(berth.InputError, match=words):
        action(stack)
    assert len(stack) == 3 and stack.composite("core").mass == 30
