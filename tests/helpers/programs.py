"""For tests that run what the build made, or build something of their own."""
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BERTH_BUILD_DIR", ROOT / "build/release"))


def output_of(*command, cwd=None, **environment):
    """Both streams of a command that must succeed."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=1200,
                          env=os.environ | {name: str(value) for name, value in environment.items()})
    assert done.returncode == 0, done.stdout
    return done.stdout


def build_project(source, folder, *options):
    output_of("cmake", "-S", source, "-B", folder, "-GNinja", *options)
    output_of("cmake", "--build", folder, "--parallel", 1)
    return folder
