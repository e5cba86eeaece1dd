"""utils/sycl-suite on a machine with no environment yet, and a made-up package manager."""

import os
import shutil
import subprocess
import sys

import pytest

from sycl_suite import __version__, locations

MICROMAMBA = f"""#!/bin/bash
echo started >>"$HOME/log"
while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2/bin"
[[ -e $2/bin/half ]] && exit 1
[[ $INTERRUPT ]] && touch "$2/bin/half" && exit 130
sleep 0.3
printf '#!/bin/sh\\nexec {sys.executable} "$@"' >"$2/bin/python"
chmod +x "$2/bin/python"
"""
BASICS = (
    "bash",
    "grep",
    "readlink",
    "sha256sum",
    "flock",
    "mkdir",
    "rm",
    "touch",
    "sleep",
    "chmod",
)


class Fresh:
    def __init__(self, home):
        self.home, self.bin = home, home / "bin"
        checkout = home / "a folder/utils"
        ignore = shutil.ignore_patterns("runtime", "tests", "__pycache__")
        shutil.copytree(locations.ROOT / "utils", checkout, ignore=ignore)
        self.script = checkout / "sycl-suite"
        self.bin.mkdir()
        for name in BASICS:
            (self.bin / name).symlink_to(shutil.which(name, path=os.defpath))
        (self.bin / "micromamba").write_text(MICROMAMBA)
        (self.bin / "micromamba").chmod(0o755)

    def start(self, **env):
        env = {"PATH": str(self.bin), "HOME": str(self.home), **env}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([self.script, "--version"], cwd="/", env=env, **pipes)

    def say(self, **env):
        process = self.start(**env)
        return process.communicate()[0], process.returncode

    @property
    def set_ups(self):
        return len((self.home / "log").read_text().split())


@pytest.fixture
def fresh(tmp_path):
    return Fresh(tmp_path)


def test_two_starts_at_once_share_one_set_up(fresh):
    for process in [fresh.start(), fresh.start()]:
        assert process.communicate()[0].endswith(f"sycl-suite {__version__}\n")
    assert fresh.say() == (f"sycl-suite {__version__}\n", 0)
    assert fresh.set_ups == 1


def test_an_interrupted_set_up_starts_afresh_in_the_xdg_folder(fresh):
    cache = str(fresh.home / "elsewhere")
    assert fresh.say(INTERRUPT="1", XDG_CACHE_HOME=cache)[1] == 2
    assert fresh.say(XDG_CACHE_HOME=cache)[1] == 0
    assert fresh.set_ups == 2
    assert not (fresh.home / ".cache").exists()


@pytest.mark.parametrize(
    ("missing", "advice"),
    [("micromamba", "install micromamba, mamba or conda"), ("flock", "install util-linux")],
)
def test_a_missing_prerequisite_gets_one_line(fresh, missing, advice):
    (fresh.bin / missing).unlink()
    text, status = fresh.say()
    assert (status, advice in text, text.count("\n")) == (2, True, 1), text


def test_a_missing_tool_is_no_regression(machine):
    machine.write("a.test", "RUN: true | FileCheck %s")
    ran = machine.run(PATH="/usr/bin:/bin", SYCL_SUITE_ENVIRONMENT="")
    assert (ran.status, "FileCheck is missing: install" in ran.text) == (2, True), ran.text
