"""Submits the shards of a run as a Slurm job array, waits for it, and merges the results."""

import argparse
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sycl_suite import arguments, child, locations, runtime
from sycl_suite.commands.merge import merge_and_report
from sycl_suite.errors import UsageError
from sycl_suite.reports import outputs
from sycl_suite.tracker import database

_SET_HERE = ("--shard", "--db", "--json", "--junit", "--html", "--markdown", "--annotations")
# Newer releases start these lines with a time, where older ones had "slurmstepd".
_ENDED_BY_SLURM = re.compile(r"slurmstepd|\*\*\* (?:JOB|STEP) \S+ ON |oom[-_]kill event")
# SQLite cannot be shared over a network file system, so each task reads its own copy.
_TASK = """#!/bin/sh
folder={folder}
export SYCL_SUITE_RUNTIME={runtime}
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
trap 'exit 143' TERM
export SYCL_SUITE_DB="$scratch/tracker.db"
cp "$folder/tracker.db" "$SYCL_SUITE_DB" || exit
{run} --shard="$SLURM_ARRAY_TASK_ID/{shards}" \\
  --json="$folder/$SLURM_ARRAY_TASK_ID.json" {arguments}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shards", type=arguments.count, required=True, metavar="N")
    parser.add_argument(
        "--sbatch",
        default="",
        type=shlex.split,
        metavar="OPTIONS",
        help="more options for sbatch, as in --sbatch='--partition=gpu --gres=gpu:1'",
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=locations.state_dir() / "slurm",
        help="where the tasks' logs and results go; every node must see it (default: %(default)s)",
    )
    database.add_argument(parser)
    outputs.add_arguments(parser)
    parser.add_argument("run", nargs="*", metavar="-- ARGUMENT", help="for `sycl-suite run`")


def main(args: argparse.Namespace) -> int:
    if not shutil.which("sbatch"):
        raise UsageError("sbatch is not on PATH: start this on a Slurm login node")
    for argument in args.run:
        if argument.partition("=")[0] in _SET_HERE:
            raise UsageError(f"{argument} cannot be passed to the shards: give it before the --")
    try:
        args.folder.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=args.folder)).absolute()
    except OSError as error:
        raise UsageError(f"cannot write in {args.folder}: {error.strerror}") from error
    copy = folder / "tracker.db"
    database.Database(args.db, create=True).copy_to(copy)
    try:
        _submit_and_wait(folder, args)
    finally:
        copy.unlink()
    files = [folder / f"{index}.json" for index in range(1, args.shards + 1)]
    written = [file for file in files if file.exists()]
    if not written:
        logs = [log.read_text(errors="replace") for log in sorted(folder.glob("*.log"))]
        sys.stderr.write(logs[0][-2000:] if logs else "")
        if logs and all("error: " in log and not _ENDED_BY_SLURM.search(log) for log in logs):
            raise UsageError(f"no shard could start: see the logs in {folder}")
    return merge_and_report(written or files, [], args)


def _submit_and_wait(folder: Path, args: argparse.Namespace) -> None:
    script = folder / "task.sh"
    script.write_text(
        _TASK.format(
            folder=shlex.quote(str(folder)),
            run=shlex.join(child.command("run", f"--seed={random.randrange(1, 2**31)}")),
            # Built once, here, rather than by every task at the same time.
            runtime=shlex.quote(str(runtime.prefix() or "")),
            shards=args.shards,
            arguments=shlex.join(args.run),
        )
    )
    log = f"{str(folder).replace('%', '%%')}/%a.log"
    options = [f"--array=1-{args.shards}", "--job-name=sycl-suite", f"--output={log}"]
    sbatch = ["sbatch", "--parsable", "--wait", "--export=ALL", *options, *args.sbatch, str(script)]
    with subprocess.Popen(sbatch, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        job = process.stdout.readline().strip().partition(";")[0]
        if not job:
            raise UsageError("sbatch refused the job: see above")
        print(f"Waiting for job {job}; its logs are in {folder}", file=sys.stderr)
        try:
            process.wait()
        except KeyboardInterrupt:
            subprocess.run(["scancel", job], check=False)
            raise
