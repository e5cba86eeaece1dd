import json
import os

import pytest

# Runs the tasks of the array one after another, except the one that is "cancelled".
SBATCH = r"""#!/bin/bash
for word; do
  [[ $word == --array=1-* ]] && count=${word#*=1-}
  [[ $word == --output=* ]] && log=${word#*=}
  [[ $word == --partition=none ]] && exit 1
done
echo 42
for ((task = 1; task <= count; task++)); do
  [[ $PARTING ]] && echo "$PARTING" >"${log/\%a/$task}" && continue
  [[ $task == "$CANCELLED" ]] || SLURM_ARRAY_TASK_ID=$task sh "$word" >"${log/\%a/$task}" 2>&1
done
"""


@pytest.fixture
def slurm(machine):
    sbatch = machine.top / "sbatch"
    sbatch.write_text(SBATCH)
    sbatch.chmod(0o755)
    for name in "abc":
        machine.program(f"{name}.cpp", "true")

    def slurm(*options, devices="opencl:cpu", **env):
        words = ["slurm", "--shards=3", f"--json={machine.report}", *options]
        words += ["--", str(machine.tests), "--devices", devices]
        path = f"{machine.top}:{os.environ['PATH']}"
        return machine.ask(*words, PATH=path, **env)

    return slurm


def test_the_shards_are_merged(machine, slurm):
    machine.program("b.cpp", "false")
    ran = slurm()
    assert (ran.status, list(ran.verdicts.values())) == (1, ["pass", "regression", "pass"])
    shards = (machine.top / "state").glob("**/slurm/*/*.json")
    assert len({json.loads(path.read_text())["seed"] for path in shards}) == 1


def test_a_cancelled_task_is_infrastructure(slurm):
    ran = slurm(CANCELLED="2")
    assert (ran.status, ran.verdicts["b.cpp", "opencl:cpu"]) == (3, "infrastructure")
    assert "shard 2/3 is missing" in ran.text


@pytest.mark.parametrize("start", ["slurmstepd:", "[2026-05-04T10:00:00.123]"])
def test_losing_every_task_is_infrastructure(slurm, start):
    words = (
        "error: *** JOB 42 ON node1 CANCELLED AT 2026-05-04T10:00:00 DUE to SIGNAL Terminated ***"
    )
    assert slurm(PARTING=f"{start} {words}").status == 3


def test_wrong_usage_is_named(slurm):
    ran = slurm(devices="opnecl:cpu")
    assert (ran.status, "opnecl" in ran.text) == (2, True)
    ran = slurm("--sbatch=--partition=none")
    assert (ran.status, "sbatch refused" in ran.text) == (2, True)
