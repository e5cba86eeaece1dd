"""Hands the user's options of sycl-emu on to every test."""

import os
import shlex
import subprocess
from collections.abc import Mapping

from sycl_suite.errors import UsageError

_PREFIX = "SYCL_EMU_"
#: A run decides these itself.
_OWN = {
    "SYCL_EMU_SEED": "give --seed to the run",
    "SYCL_EMU_INJECT": "give --inject to the run",
    "SYCL_EMU_ENGINE": "choose the engine with --devices",
    "SYCL_EMU_FINDINGS": "the findings are in the run's --json",
}


def variables(options: str, env: Mapping[str, str]) -> dict[str, str]:
    """sycl-emu checks the options, and turns them into variables that hold in any folder."""
    try:
        command = ["sycl-emu", *shlex.split(options), "env", "-0"]
        done = subprocess.run(command, env=env, capture_output=True, check=False)
    except (ValueError, OSError) as error:
        raise UsageError(f"--emulator-options '{options}': {error}") from error
    if done.returncode or not done.stdout.endswith(b"\0"):
        complaint = os.fsdecode(done.stderr).strip() or "these are not options of a run"
        raise UsageError(f"--emulator-options '{options}': {complaint}")
    pairs = (entry.partition("=") for entry in os.fsdecode(done.stdout).split("\0"))
    found = {name: v for name, _, v in pairs if name.startswith(_PREFIX) and env.get(name) != v}
    for name in found.keys() & _OWN:
        raise UsageError(f"--emulator-options '{options}': {_OWN[name]}")
    return found
