"""Checks berth's CCSDS messages against Orekit, in both directions.

usage: python ccsds_orekit.py BERTH

Orekit reads the OEM and AEM of a run that docks and parts across a leap second, and must find the states of the run's
CSV. Then both programs read the same messages in each frame and each form of attitude. Orekit is on conda-forge.
"""
import csv
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import orekit  # type: ignore

orekit.initVM()

from java.io import File  # type: ignore  # noqa: E402
from org.orekit.bodies import CelestialBodyFactory, PythonCelestialBody  # type: ignore  # noqa: E402
from org.orekit.bodies import PythonCelestialBodyLoader  # noqa: E402
from org.orekit.data import DataContext, DataSource, DirectoryCrawler  # type: ignore  # noqa: E402
from org.orekit.files.ccsds.ndm import ParserBuilder  # type: ignore  # noqa: E402
from org.orekit.files.ccsds.ndm.adm.aem import Aem, AemSegment  # type: ignore  # noqa: E402
from org.orekit.files.ccsds.ndm.odm.oem import Oem, OemMetadata, OemSegment  # type: ignore  # noqa: E402
from org.orekit.frames import FramesFactory  # type: ignore  # noqa: E402
from org.orekit.time import AbsoluteDate, TimeScalesFactory  # type: ignore  # noqa: E402
from org.orekit.utils import IERSConventions, TimeStampedAngularCoordinates  # type: ignore  # noqa: E402
from org.orekit.utils import TimeStampedPVCoordinates  # noqa: E402
from org.hipparchus.geometry.euclidean.threed import Vector3D  # type: ignore  # noqa: E402

CASE = Path(__file__).resolve().parents[2] / "validation/lab/docking_in_orbit/scenario.json"
EPOCH = "2016-12-31T23:50:00.25"
LEAP_SECONDS = "".join(f" {date}  1 =JD {day}  TAI-UTC=  {offset}.0       S + (MJD - 41317.) X 0.0      S\n"
                       for date, day, offset in [("2015 JUL", 2457204.5, 36), ("2017 JAN", 2457754.5, 37)])
Rows = list[list[float]]


class Earth(PythonCelestialBody):  # type: ignore
    """Orekit looks the centre up in JPL's ephemerides, though it needs no more of it than this."""

    def getName(self) -> str:
        return "Earth"

    def getGM(self) -> float:
        return 3.986004415e14


class EarthLoader(PythonCelestialBodyLoader):  # type: ignore
    def loadCelestialBody(self, name: str) -> Any:
        return Earth()


def seconds_to(date: Any) -> float:
    return float(date.durationFrom(AbsoluteDate(EPOCH, TimeScalesFactory.getTAI())))


def parsers() -> Any:
    return ParserBuilder().withConventions(IERSConventions.IERS_1996)


def frame_of(segment: Any) -> Any:
    """Frames of date are taken from EME2000 without the observed pole offsets, as berth takes them."""
    of_date = {"MOD": FramesFactory.getMOD(False), "TOD": FramesFactory.getTOD(False)}
    return of_date.get(OemMetadata.cast_(segment.getMetadata()).getReferenceFrame().getName()) or segment.getFrame()


def orbit_rows(path: Path) -> Rows:
    rows = []
    message = Oem.cast_(parsers().buildOemParser().parseMessage(DataSource(str(path))))
    for segment in map(OemSegment.cast_, message.getSegments()):
        for state in map(TimeStampedPVCoordinates.cast_, segment.getCoordinates()):
            in_gcrf = frame_of(segment).getTransformTo(FramesFactory.getGCRF(), state.getDate()).getRotation()
            vectors = [in_gcrf.applyTo(vector).toArray() for vector in (state.getPosition(), state.getVelocity())]
            rows.append([seconds_to(state.getDate()), *vectors[0], *vectors[1]])
    return rows


def attitude_rows(path: Path) -> Rows:
    """The attitude is the matrix of the body's axes in the outer frame, so that no quaternion's convention enters."""
    rows = []
    message = Aem.cast_(parsers().buildAemParser().parseMessage(DataSource(str(path))))
    for segment in map(AemSegment.cast_, message.getSegments()):
        for state in map(TimeStampedAngularCoordinates.cast_, segment.getAngularCoordinates()):
            axes = [state.getRotation().applyInverseTo(axis).toArray()
                    for axis in (Vector3D.PLUS_I, Vector3D.PLUS_J, Vector3D.PLUS_K)]
            matrix = [axis[row] for row in range(3) for axis in axes]
            rows.append([seconds_to(state.getDate()), *matrix, *state.getRotationRate().toArray()])
    return rows


def check(label: str, ours: Path, message: Path, tolerances: dict[str, float]) -> bool:
    """Compares what berth reads in `ours` with what Orekit reads in `message`."""
    matrix = [f"m{i}" for i in range(9)]
    columns: dict[str, list[str]] = {"matrix": matrix, "rate": ["wx", "wy", "wz"]}
    if message.suffix == ".oem":
        columns = {"position": ["x", "y", "z"], "velocity": ["vx", "vy", "vz"]}
    table = message.parent / "orekit.csv"
    with open(table, "w") as file:
        csv.writer(file).writerows([["time", *itertools.chain(*columns.values())]])
        csv.writer(file).writerows(orbit_rows(message) if message.suffix == ".oem" else attitude_rows(message))
    flags = [f"--{part}={tolerance}" for part, tolerance in tolerances.items()]
    done = subprocess.run([sys.argv[1], "compare", ours, table, "--columns", json.dumps(columns), "--json", *flags],
                          capture_output=True, text=True)
    result = json.loads(done.stdout)["trajectories"][0] if done.stdout else {}
    gaps = ", ".join(f"{part} {result[part]['largest']:.1e} in {result[part]['samples']}"
                     for part in tolerances if part in result)
    print(f"{'pass' if done.returncode == 0 else 'FAIL'}  {label}: {gaps} {done.stderr}")
    return done.returncode == 0


def attitude_forms() -> list[tuple[str, str, str]]:
    """The version, the metadata and a row of each form."""
    quaternion, derivative, angles, rates = "0.1 -0.5 0.7 0.5", "0.05 0.01 0.1 -0.14", "20 -35 110", "1 -2 0.5"
    forms = []
    for a, b in [("GCRF", "SC_BODY_1"), ("SC_BODY_1", "GCRF")]:
        frames = f"REF_FRAME_A = {a}\nREF_FRAME_B = {b}\n"
        for direction in ("A2B", "B2A"):
            start = f"{frames}ATTITUDE_DIR = {direction}\nATTITUDE_TYPE = "
            forms += [("1.0", f"{start}QUATERNION/DERIVATIVE\nQUATERNION_TYPE = {order}", f"{quaternion} {derivative}")
                      for order in ("FIRST", "LAST")]
            forms.append(("1.0", f"{start}EULER_ANGLE\nEULER_ROT_SEQ = 312", angles))
        start = f"{frames}ATTITUDE_TYPE = "
        forms.append(("2.0", f"{start}EULER_ANGLE/DERIVATIVE\nEULER_ROT_SEQ = ZXZ", f"20 35 110 {rates}"))
        # Orekit takes an angular velocity to be in the body's axes whatever ANGVEL_FRAME says, so no other is tried.
        start = f"{frames}ANGVEL_FRAME = SC_BODY_1\nATTITUDE_TYPE = "
        forms.append(("2.0", f"{start}QUATERNION/ANGVEL", f"{quaternion} {rates}"))
        forms.append(("2.0", f"{start}EULER_ANGLE/ANGVEL\nEULER_ROT_SEQ = YZX", f"{angles} {rates}"))
    return forms


def one_row_aem(version: str, metadata: str, row: str) -> str:
    return (f"CCSDS_AEM_VERS = {version}\nCREATION_DATE = {EPOCH}\nORIGINATOR = TEST\nMETA_START\nOBJECT_NAME = SAT\n"
            f"OBJECT_ID = UNKNOWN\nTIME_SYSTEM = TAI\nSTART_TIME = {EPOCH}\nSTOP_TIME = {EPOCH}\n{metadata}\n"
            f"META_STOP\nDATA_START\n{EPOCH} {row}\nDATA_STOP\n")


def main(folder: Path) -> bool:
    (folder / "data").mkdir()
    (folder / "data/tai-utc.dat").write_text(LEAP_SECONDS)
    DataContext.getDefault().getDataProvidersManager().addProvider(DirectoryCrawler(File(str(folder / "data"))))
    CelestialBodyFactory.addCelestialBodyLoader("Earth", EarthLoader())
    scenario = json.loads(CASE.read_text())
    del scenario["reference"], scenario["environment"]["earth_orientation"]
    (folder / "scenario.json").write_text(json.dumps({**scenario, "epoch": f"{EPOCH} TAI"}))
    subprocess.run([sys.argv[1], "run", folder / "scenario.json", "--out", folder, "--oem", "--aem"], check=True,
                   capture_output=True)

    table, oem, aem = (folder / f"visitor.{extension}" for extension in ("csv", "oem", "aem"))
    results = [check("our OEM", table, oem, {"position": 1e-8, "velocity": 1e-11}),
               check("our AEM", table, aem, {"attitude": 1e-14, "rate": 1e-16})]
    # The rest stand in the place of the run's own messages, so that they too are read in its epoch and frame.
    text = oem.read_text()
    # Orekit has its own series for the frames of date, and a short one for TDB that is good to tens of microseconds.
    for frame, scale, tolerance in [("EME2000", "TT", 1e-8), ("MOD", "GPS", 2e-3), ("TOD", "TAI", 2e-3),
                                    ("GCRF", "TDB", 0.5)]:
        rows = [line for line in text.splitlines() if "T23:59:60" not in line]
        oem.write_text("\n".join(rows).replace("GCRF", frame).replace("= UTC", f"= {scale}") + "\n")
        results.append(check(f"OEM in {frame} on {scale}", oem, oem, {"position": tolerance}))
    for version, metadata, row in attitude_forms():
        aem.write_text(one_row_aem(version, metadata, row))
        label = " ".join(line.split(" = ")[1] for line in metadata.splitlines())
        results.append(check(f"AEM {version} {label}", aem, aem, {"attitude": 1e-14, "rate": 1e-14}))
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)
