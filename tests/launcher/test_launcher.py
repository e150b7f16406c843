"""./berth and tests/run, in a checkout whose program is tiny and whose package tools are stand-ins that keep a log."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ("bash env dirname readlink find awk grep sed xargs echo mkdir touch mv rm cat nproc flock uname sh "
         "cmake ctest ninja cc as ld").split()
PROGRAM = """#include <stdio.h>
int main(int argc, char** argv) {
  printf("%s", WORD);
  for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]);
  for (int c; (c = getchar()) != EOF;) putchar(c);
  return argc - 1;
}
"""


class Checkout:
    def __init__(self, folder):
        self.root, self.tools, self.log = folder / "my checkout", folder / "tools", folder / "log"
        for name in ("cmake", "apps", "lib", "tests"):
            (self.root / name).mkdir(parents=True)
        for name in ("berth", "tests/run", "cmake/bootstrap.sh", "CMakePresets.json"):
            shutil.copy(ROOT / name, self.root / name)
        (self.root / "cmake/packages.txt").write_text("# program no\nprogram g++ here\n\ntests tester rare\n")
        (self.root / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(tiny C)\nadd_executable(berth_cli apps/main.c)\n"
            "set_target_properties(berth_cli PROPERTIES OUTPUT_NAME berth RUNTIME_OUTPUT_DIRECTORY apps)\n"
            "enable_testing()\nadd_test(NAME good COMMAND berth_cli)\nadd_test(NAME bad COMMAND berth_cli x)\n")
        self.write_program('"first"')
        self.tools.mkdir()
        self.log.touch()
        for tool in TOOLS:
            (self.tools / tool).symlink_to(shutil.which(tool))
        self.stand_in("id", "echo 0")
        self.stand_in("dpkg-query", "echo installed here; echo config-files g++")
        self.stand_in("apt-cache", 'test "$2" = rare || echo "  Candidate: 1.0"')
        self.stand_in("apt-get", f'echo "apt-get $*" >>"{self.log}"; echo chatter')

    def stand_in(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.tools / name).chmod(0o755)

    def write_program(self, word):
        (self.root / "apps/main.c").write_text(PROGRAM.replace("WORD", word))

    def start(self, *arguments, script="berth"):
        return subprocess.Popen([self.root / script, *arguments], cwd=self.tools, env={"PATH": str(self.tools)},
                                text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *arguments, script="berth", stdin=""):
        process = self.start(*arguments, script=script)
        out, err = process.communicate(stdin)
        return process.returncode, out, err


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_it_installs_what_is_missing_builds_and_then_only_runs(checkout):
    status, out, err = checkout.run("a b", "", stdin="piped")
    assert (status, out) == (2, "first[a b][]piped")
    assert "installing g++\n" in err
    assert checkout.log.read_text().endswith("install -y --no-install-recommends g++\n")
    assert checkout.run() == (0, "first", "")


def test_an_edit_is_built_and_a_broken_one_does_not_run_the_old_program(checkout):
    checkout.run()
    checkout.write_program('"second"')
    assert checkout.run()[:2] == (0, "second")
    checkout.write_program("broken")
    for _ in range(2):
        status, out, err = checkout.run()
        assert (status, out) == (3, "") and "the build failed" in err


def test_two_at_once_build_once(checkout):
    processes = [checkout.start(), checkout.start()]
    assert [process.communicate("")[0] for process in processes] == ["first", "first"]
    assert checkout.log.read_text().count("install -y") == 1


def test_a_moved_checkout_builds_its_own_sources_also_through_a_link(checkout):
    checkout.run()
    checkout.root = checkout.root.rename(checkout.root.with_name("moved"))
    checkout.write_program('"moved"')
    os.symlink(checkout.root / "berth", checkout.tools / "link")
    assert checkout.run(script=checkout.tools / "link")[:2] == (0, "moved")


def test_a_user_gets_sudo_or_else_the_command_for_root(checkout):
    checkout.stand_in("id", "echo 1000")
    status, _, err = checkout.run()
    assert status == 3 and "As root, run: apt-get install g++" in err
    checkout.stand_in("sudo", f'echo sudo >>"{checkout.log}"; exec "$@"')
    assert checkout.run()[:2] == (0, "first")
    assert checkout.log.read_text().startswith("sudo\napt-get")


def test_another_system_gets_the_list(checkout):
    (checkout.tools / "apt-get").unlink()
    status, _, err = checkout.run()
    assert status == 0 and "what they call: g++ here\n" in err


def test_the_test_command_installs_more_and_ends_with_the_verdict(checkout):
    status, out, err = checkout.run("-R", "good", script="tests/run")
    assert status == 0 and "0 tests failed out of 1" in out
    assert "does not offer rare" in err and checkout.log.read_text().endswith(" g++ tester\n")
    status, out, _ = checkout.run(script="tests/run")
    assert status != 0 and "1 tests failed out of 2" in out
