"""Writes the table of measured gaps in docs/validation.md.

usage: python3 validation/tabulate.py BERTH [SCENARIO...]

Each SCENARIO is a recorded case that is kept outside this folder.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
PAGE = FOLDER.parent / "docs/validation.md"
ADAPTIVE = ["--set", '/integrator={"method":"adaptive","tolerance":1e-13}']
PARTS = ["position", "velocity", "attitude", "rate"]
HEADER = ("| case | position, m | velocity, m/s | attitude, rad | rate, rad/s | mass | of tolerance | adaptive |\n"
          "|---|--:|--:|--:|--:|--:|--:|--:|\n")
Gaps = dict[str, list[dict[str, Any]]]


def gaps_by_case(options: list[str]) -> dict[str, Gaps]:
    """The mass trees are taken as one case."""
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        subprocess.run([sys.argv[1], "validate", str(FOLDER), *sys.argv[2:], "--json", file.name, *options],
                       stdout=subprocess.DEVNULL, check=True)
        cases = json.loads(Path(file.name).read_text())["cases"]
    found: dict[str, Gaps] = {}
    for case in cases:
        name = "/".join(Path(case["file"]).parts[-3:-1]).removeprefix(f"{FOLDER.name}/")
        gaps = found.setdefault("mass_tree/*" if name.startswith("mass_tree/") else name, {})
        for part in PARTS:
            gaps.setdefault(part, []).extend(result[part] for result in case["trajectories"] if part in result)
        gaps.setdefault("mass", []).extend([case["mass"]] if "mass" in case else [])
    return found


def largest(gaps: list[dict[str, Any]]) -> str:
    return f"{max(gap['largest'] for gap in gaps):.1e}".replace("0.0e+00", "0") if gaps else ""


def share(gaps: Gaps) -> str:
    most = max(gap["largest"] / gap["tolerance"] for part in gaps.values() for gap in part)
    return f"{most:.0%}" if most >= 0.005 else "<1%"


def main() -> None:
    own, adaptive = gaps_by_case([]), gaps_by_case(ADAPTIVE)
    rows = [[f"`{name}`", *map(largest, own[name].values()), share(own[name]), share(adaptive[name])]
            for name in sorted(own)]
    before, rest = PAGE.read_text().split(HEADER)
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    PAGE.write_text(before + HEADER + table + "\n" + rest.split("\n\n", 1)[1])


if __name__ == "__main__":
    main()
