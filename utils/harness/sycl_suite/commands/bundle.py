"""Builds tests once, and packs them for a machine with no compiler and no network."""

import argparse
import contextlib
import dataclasses
import shutil
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sycl_suite import git, locations, toolchain
from sycl_suite.bundling import prebuild
from sycl_suite.bundling.contents import Contents
from sycl_suite.bundling.prebuild import Prebuilt
from sycl_suite.devices import features, names, targets
from sycl_suite.devices.device import stand_in
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.files import locked
from sycl_suite.model import ExitStatus
from sycl_suite.reports import outputs
from sycl_suite.running import arguments, health, session, workers
from sycl_suite.running.session import Options, Session
from sycl_suite.sources import bundle

#: One build serves all that take SPIR-V.
_DEFAULT_DEVICES = "emulator:gpu;emulator_v2:gpu;nvidia:gpu;level_zero:gpu;opencl:gpu;opencl:cpu"
_SUFFIX = ".tar.xz"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "archive",
        type=outputs.writable,
        metavar=f"OUT{_SUFFIX}",
        help="unpacks to the folder OUT, whose ./run takes the options of run",
    )
    arguments.add_paths(parser)
    parser.add_argument(
        "--devices",
        metavar="LIST",
        help="what the other machine has; this one need not (default: all that take SPIR-V)",
    )
    parser.add_argument(
        "--architecture",
        default="",
        metavar="NAME",
        help="of a cuda or hip device, as sycl-ls --verbose gives it: amd_gpu_gfx90a, say",
    )
    parser.add_argument(
        "--inject",
        default="mask-ignored",
        metavar="FAULT,...",
        help="the faults in kernels that ./run --inject can plant (default: %(default)s)",
    )
    toolchain.add_argument(parser)
    arguments.add_full(parser)
    arguments.add_timeout(parser)
    arguments.add_jobs(parser)


def main(args: argparse.Namespace) -> int:
    name = args.archive.name.removesuffix(_SUFFIX)
    if name in ("", args.archive.name):
        raise UsageError(f"the bundle's name comes first, and ends in {_SUFFIX}: {args.archive}")
    current = _session(args)
    scripts = current.find(args.paths)
    args.archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".bundle-", dir=args.archive.parent) as scratch:
        top, partial = Path(scratch, name), Path(scratch, args.archive.name)
        _lay_out(current, scripts, top, args)
        print("Compressing", flush=True)
        with tarfile.open(partial, "w:xz") as archive:
            archive.add(top, name, filter=_anonymous)
        partial.replace(args.archive)
    print(f"{args.archive}: {len(scripts)} tests, {args.archive.stat().st_size / 2**20:.1f} MiB")
    return ExitStatus.OK


def _session(args: argparse.Namespace) -> Session:
    wanted = names.parse_list(_DEFAULT_DEVICES if args.devices is None else args.devices)
    options = Options(names.EMULATOR, args.toolchain, args.timeout, seed=1, full=args.full)
    current = session.start(options)
    if not current.toolchain.compiler:
        raise UsageError(f"{current.toolchain.prefix} has no compiler to build the tests with")
    if args.inject != "mask-ignored":
        for fault in filter(None, args.inject.split(",")):
            session.check_fault(fault, current.env)
    devices = [stand_in(name, current.runtime, args.architecture) for name in wanted]
    targets.flags(devices)
    return dataclasses.replace(current, devices=devices)


def _lay_out(current: Session, scripts: list[Script], top: Path, args: argparse.Namespace) -> None:
    record = bundle.Manifest(
        git.current_revision(),
        args.devices,
        args.full,
        sorted(set(map(targets.triple, current.devices))),
        sorted(filter(features.is_of_compiler, current.host_features)),
    )
    contents, probe = Contents(current, top), health.kernel_probe()
    contents.add_basics()
    with _new_kernels(top / "runtime/kernels") as kernels:
        variables = {"SYCL_EMU_CACHE": str(kernels), "SYCL_EMU_PRECOMPILE": args.inject or "1"}

        def prepare(script: Script) -> Iterator[Prebuilt]:
            built = prebuild.build(current, script, bundle.image_in(top, script))
            prebuild.compile_kernels(current, script, variables)
            yield built

        for index, test in enumerate(workers.run_all([probe, *scripts], prepare, args.jobs)):
            script, note = test.script, "its build fails, there as here" * test.build_failed
            if script.path != probe.path:
                packed = contents.add_test(test, bundle.image_in(top, script))
                record.tests[bundle.place_of(script.name)] = packed
                note = packed.obstacle or note
            progress = f"[{index + 1}/{len(scripts) + 1}] {script.name}"
            print(f"{progress}: {note}" if note else progress, flush=True)
    if all(test.obstacle for test in record.tests.values()):
        raise UsageError("none of these tests can run from a bundle")
    contents.strip()
    record.save(top)


@contextlib.contextmanager
def _new_kernels(destination: Path) -> Iterator[Path]:
    """Yields a kernel cache that lasts from bundle to bundle, and copies what was used of it."""
    cache = locations.cache_dir() / "bundled-kernels"
    with locked(cache.with_suffix(".lock"), "another bundle"):
        cache.mkdir(exist_ok=True)
        # The runtime touches each entry that it reads. File times lag the clock a little.
        started = time.time() - 1
        yield cache

        def unused(folder: str, entries: list[str]) -> list[str]:
            files = (path for name in entries if (path := Path(folder, name)).is_file())
            return [file.name for file in files if file.stat().st_mtime < started]

        shutil.copytree(cache, destination, ignore=unused)


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member
