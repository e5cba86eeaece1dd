import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from sycl_suite import __version__, locations, runtime


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The CPack package, unpacked and read-only."""
    top = tmp_path_factory.mktemp("a package")
    config = runtime.prefix() / "CPackConfig.cmake"
    command = ["cpack", "--config", config, "-G", "TGZ", "-B", top / "made"]
    subprocess.run(command, cwd=top, check=True, capture_output=True)
    with tarfile.open(next(top.glob("made/*.tar.gz"))) as package:
        package.extractall(top, filter="tar")
    prefix = next(top.glob("sycl-suite-*"))
    subprocess.run(["chmod", "-R", "a-w", prefix], check=True)
    return prefix


def call(command, folder, **variables):
    env = {n: v for n, v in os.environ.items() if n not in ("PYTHONPATH", "SYCL_SUITE_RUNTIME")}
    env |= {"XDG_STATE_HOME": str(folder), **variables}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_the_package_runs_its_tests_from_any_folder_and_stays_as_it_is(installed, tmp_path):
    before = sorted(installed.rglob("*"))
    command = [installed / "bin/sycl-suite", "run", "Selector/discard.cpp"]
    done = call([*command, "--devices", "emulator:gpu"], tmp_path)
    assert "PASS Selector/discard.cpp on emulator:gpu" in done.stdout, done.stdout + done.stderr
    assert sorted(installed.rglob("*")) == before
    assert (tmp_path / "sycl-suite/tracker.db").is_file()
    version = call([installed / "bin/sycl-emu", "--version"], tmp_path).stdout
    assert version == f"sycl-emu {__version__}\n"


def test_the_python_package_finds_the_installed_tests(installed, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(locations.PACKAGE.parent, source)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    done = call([*pip, "--no-build-isolation", "--target", site, source], tmp_path)
    assert done.returncode == 0, done.stderr
    command = [site / "bin/sycl-suite", "run", "SYCL/usm_storage_classes_translation.ll"]
    path = f"{installed}/bin:{os.environ['PATH']}"
    done = call([*command, "--html", "page.html"], tmp_path, PYTHONPATH=str(site), PATH=path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "page.html").is_file()
