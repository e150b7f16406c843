"""The C API on a Cortex-M4F under QEMU, against the host and against JEOD. `pytest -s` prints the measured figures."""
import json
import re

import numpy as np
import pytest
from programs import BUILD, ROOT, build_project, output_of

TYPES = {"float": "<f4", "double": "<f8"}
NAMES = ["cm", "sm", "lm", "s3", "s2", "s1", "les", "dm"]
# Where each kind of line divides into quantities: a mass, a vector, a quaternion or a tensor.
CUTS = {"composite": [1, 4], "pose": [3], "principal": [3]}
STATE_CUTS = [3, 7, 10]


@pytest.fixture(scope="module")
def images():
    here = ROOT / "tests/firmware"
    return build_project(here, BUILD / "firmware", f"-DCMAKE_TOOLCHAIN_FILE={here}/cortex-m4f.cmake",
                         "-DCMAKE_BUILD_TYPE=MinSizeRel", "-DBERTH_WARNINGS_AS_ERRORS=ON")


def decoded(text, real):
    return [(label, np.frombuffer(bytes.fromhex(digits), "<u4" if label == "stack" else TYPES[real]).astype(float))
            for label, digits in re.findall(r"^(\w+) ([0-9a-f]+)$", text, re.MULTILINE)]


def on_host(real):
    return decoded(output_of(BUILD / f"tests/mission_{real}"), real)


def on_board(images, real):
    """The mission's lines, and the bytes of stack that it used."""
    *lines, (_, stack) = decoded(output_of(
        "qemu-system-arm", "-machine", "mps2-an386", "-display", "none", "-monitor", "none", "-serial", "none",
        "-nic", "none", "-semihosting", "-kernel", images / f"mission_{real}"), real)
    return lines, int(stack[0])


def largest_errors(lines, reference):
    """For each label, the largest error of a quantity, as a part of that quantity's size."""
    assert [label for label, _ in lines] == [label for label, _ in reference]
    errors = {}
    for (label, found), (_, expected) in zip(lines, reference):
        cuts = CUTS.get(label, STATE_CUTS)
        for a, b in zip(np.split(found, cuts), np.split(expected, cuts)):
            errors[label] = np.maximum(errors.get(label, 0), np.linalg.norm(a - b) / np.linalg.norm(b))
    return errors


@pytest.mark.parametrize("real", TYPES)
def test_the_board_gives_the_numbers_of_the_host(images, real):
    errors = largest_errors(on_board(images, real)[0], on_host(real))
    print(f"\n{real}, board against host: {max(errors.values()):.1e}")
    assert len(errors) == 8 and all(error < 64 * np.finfo(TYPES[real]).eps for error in errors.values())


def test_the_board_gives_the_mass_trees_that_jeod_recorded(images):
    composites = [numbers for label, numbers in on_board(images, "double")[0] if label == "composite"]
    phases = json.loads((ROOT / "validation/apollo/mass.json").read_text())
    assert len(phases) > 1
    for phase in phases:
        for body in phase["bodies"]:
            recorded = body["composite"]
            expected = [recorded["mass"], *recorded["center_of_mass"], *np.ravel(recorded["inertia"])]
            found = composites[int(phase["at"]) * len(NAMES) + NAMES.index(body["name"])]
            assert found == pytest.approx(expected, rel=1e-13, abs=1e-6)  # The recording has six decimals.


def test_float_keeps_five_digits_of_double(images):
    errors = largest_errors(on_board(images, "float")[0], on_host("double"))
    print("\nfloat against double:", ", ".join(f"{label} {error:.1e}" for label, error in errors.items()))
    assert all(error < (1e-4 if label == "flown" else 1e-5) for label, error in errors.items())


@pytest.mark.parametrize("real", TYPES)
def test_the_image_has_the_whole_api_and_no_heap_exceptions_or_rtti(images, real):
    symbols = output_of("arm-none-eabi-nm", "-C", images / f"mission_{real}")
    header = (ROOT / "lib/c/include/berth/berth_generic.h").read_text()
    assert set(re.findall(r"berth_status BERTH_\((\w+)\)", header)) <= set(re.findall(r" T berthf?_(\w+)", symbols))
    assert not re.findall(r"alloc|sbrk|operator new|operator delete|__cxa|_Unwind|typeinfo|printf|abort", symbols)
    if real == "float":
        assert not re.findall(r"__aeabi_d\w+", symbols), "float must not fall back on double in software"


@pytest.mark.parametrize("real, most_flash, most_stack", [("float", 32_000, 2048), ("double", 48_000, 4096)])
def test_the_image_fits(images, real, most_flash, most_stack):
    sizes = output_of("arm-none-eabi-size", images / f"mission_{real}").splitlines()[1].split()
    text, data, bss = map(int, sizes[:3])
    stack = on_board(images, real)[1]
    print(f"\n{real}: flash {text + data}, static RAM {data + bss}, stack {stack} bytes")
    assert text + data <= most_flash and stack <= most_stack
