"""Where the sources, the caches and the user's records are."""

import functools
import hashlib
import os
import shutil
import stat
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
#: Where an installation keeps its tests, below its prefix.
INSTALLED = "share/sycl-suite"
SUITES = ("KernelArgs", "SYCL", "ESIMD", "Selector", "Plugins")


def _root() -> Path:
    """A bare Python package takes the tests that were installed with sycl-emu."""
    if PACKAGE.parent.match("utils/harness"):
        return PACKAGE.parents[2]
    emulator = shutil.which("sycl-emu")
    return (Path(emulator).resolve().parents[1] if emulator else Path(sys.prefix)) / INSTALLED


#: The top of a checkout, an installation or a bundle.
ROOT = Path(os.environ.get("SYCL_SUITE_ROOT") or _root()).resolve()


def _xdg(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).absolute() / "sycl-suite"


def cache_dir() -> Path:
    """What can be made again."""
    return _xdg("XDG_CACHE_HOME", ".cache")


def state_dir() -> Path:
    """What the user would miss: the tracker and the journals of runs."""
    return _xdg("XDG_STATE_HOME", ".local/state")


def pinned_environment() -> Path | None:
    """The conda environment that utils/sycl-suite made, when it started us."""
    prefix = os.environ.get("SYCL_SUITE_ENVIRONMENT")
    return Path(prefix) if prefix else None


def is_checkout() -> bool:
    return (ROOT / "utils/runtime/CMakeLists.txt").is_file() and not is_bundle()


@functools.cache
def is_bundle() -> bool:
    return (ROOT / "bundle.json").is_file()


def build_root() -> Path:
    """The folder for this checkout's build trees."""
    # The mode is read as well because access() lets root write anywhere.
    if is_checkout() and os.access(ROOT, os.W_OK) and ROOT.stat().st_mode & stat.S_IWUSR:
        return ROOT / "build"
    return cache_dir() / "builds" / short_hash(str(ROOT))


def short_hash(text: str) -> str:
    """A name for a file that stands for `text`."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


@functools.cache
def entry_point() -> list[str]:
    """The words that start a run, as the user would type them in the current folder."""
    script = ROOT / ("run" if is_bundle() else "utils/sycl-suite")
    if not script.is_file() or not (is_bundle() or pinned_environment()):
        return ["sycl-suite", "run"]
    if script.is_relative_to(Path.cwd()):
        script = script.relative_to(Path.cwd())
    program = str(script) if script.parent.name else f"./{script}"
    return [program] if is_bundle() else [program, "run"]
