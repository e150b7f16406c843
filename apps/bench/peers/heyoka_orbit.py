"""heyoka's side of benchmarks/orbit_peers.cpp.

Arguments: the tolerance, the duration, mu, three principal moments, and the 13 numbers of the starting state.
Prints the processor time of compiling and of one run, and the final state.
"""
import importlib
import sys
import time
from typing import Any

heyoka: Any = importlib.import_module("heyoka")  # Only the benchmark's own Python has it.


def equations(mu: float, a: float, b: float, c: float) -> list[tuple[Any, Any]]:
    state = heyoka.make_vars(*"x y z vx vy vz w i j k p q r".split())
    x, y, z, vx, vy, vz, w, i, j, k, p, q, r = state
    square = heyoka.sum([x**2, y**2, z**2])
    pull, tide = mu * square**-1.5, 3 * mu * square**-2.5
    tx, ty, tz = 2 * (y * k - z * j), 2 * (z * i - x * k), 2 * (x * j - y * i)
    bx, by, bz = x + w * tx + ty * k - tz * j, y + w * ty + tz * i - tx * k, z + w * tz + tx * j - ty * i
    turning = [-(i * p + j * q + k * r), w * p + j * r - k * q, w * q + k * p - i * r, w * r + i * q - j * p]
    spinning = [(c - b) / a * (tide * by * bz - q * r), (a - c) / b * (tide * bz * bx - r * p),
                (b - a) / c * (tide * bx * by - p * q)]
    return list(zip(state, [vx, vy, vz, -pull * x, -pull * y, -pull * z, *(0.5 * term for term in turning), *spinning]))


def main() -> None:
    tolerance, duration, mu, a, b, c, *start = map(float, sys.argv[1:])
    # heyoka holds every error to the size of the largest variable, so lengths are in units that make that about 1.
    scales = [7e6] * 6 + [1.0] * 7
    start = [value / scale for value, scale in zip(start, scales)]

    began = time.process_time()
    integrator = heyoka.taylor_adaptive(equations(mu / scales[0]**3, a, b, c), start, tol=tolerance)
    compiled = time.process_time()
    repeats = 50
    for _ in range(repeats):
        integrator.time = 0.0
        integrator.state[:] = start
        integrator.propagate_until(duration)
    run_time = (time.process_time() - compiled) / repeats
    print(compiled - began, run_time, *(float(value) * scale for value, scale in zip(integrator.state, scales)))


if __name__ == "__main__":
    main()
