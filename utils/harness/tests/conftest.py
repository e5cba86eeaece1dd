"""A made-up toolchain and machine, so that tests of running need no compiler and no device."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from sycl_suite import locations

# Lists the devices in the file `devices`, as "backend:type name architecture" lines.
SYCL_LS = r"""#!/bin/bash
if [[ $ON_EMULATOR ]]; then
  devices="level_zero:gpu Emulator unknown"
else
  devices=$(grep "^${ONEAPI_DEVICE_SELECTOR%:[0-9]}" "${0%/*}/../devices")
fi
[[ $devices ]] || exit 0
index=0
while read -r device name _; do
  echo "[$device][${device%:*}:$((index++))] $name"
done <<<"$devices"
while read -r device name architecture; do
  echo "        Type              : ${device#*:}
        Name              : $name
        Vendor            : Intel(R) Corporation
        Driver            : 1.2
        Aspects           : ${device#*:} fp64
        info::device::sub_group_sizes: 8 16
        Architecture: $architecture"
done <<<"$devices"
"""
# "Compiles" a shell script by leaving out its // lines. The health probe hangs on a wedged device.
COMPILER = r"""#!/bin/bash
[[ $1 == --version ]] && exec echo "clang version 21.0.0"
[[ $* == *-###* ]] && exit 1
echo "$*" >>"${0%/*}/../compiles"
for word; do
  [[ $previous == -o ]] && output=$word
  [[ $word == *.cpp ]] && source=$word
  previous=$word
done
grep '^#error' "$source" && exit 1
if [[ $source == */health_probe.cpp ]]; then
  echo "#!/bin/bash
  if [[ -e '${0%/*}/../wedged' ]]; then echo UR_RESULT_ERROR_DEVICE_LOST; exit 1; fi" >"$output"
else
  { echo '#!/bin/bash'; grep -v '^//' "$source"; } >"$output"
fi
chmod +x "$output"
"""
SYCL_EMU = r"""#!/bin/bash
[[ $1 == --list-faults ]] && exec printf 'store-dropped  drops a store\nharmless  does nothing\n'
while [[ $1 == --* ]]; do
  [[ $1 == --all-devices ]] || { export "EMU_${1#--}=$2"; shift; }
  shift
done
ON_EMULATOR=1 exec "$@"
"""


class Ran:
    def __init__(self, done, report):
        self.status, self.text = done.returncode, done.stdout + done.stderr
        self.report = json.loads(report.read_text()) if report.exists() else {"results": []}
        self.results = self.report["results"]

    @property
    def only(self):
        assert len(self.results) == 1, self.text
        return self.results[0]

    @property
    def verdicts(self):
        return {(Path(r["test"]).name, r["device"]): r["verdict"] for r in self.results}

    @property
    def outcomes(self):
        return [attempt["outcome"] for attempt in self.only["attempts"]]


class Machine:
    def __init__(self, top):
        self.top, self.tests, self.prefix = top, top / "my tests", top / "tool chain"
        self.report = top / "results.json"
        for folder in (self.tests, self.prefix / "bin", self.prefix / "lib"):
            folder.mkdir(parents=True)
        for name, text in {"sycl-ls": SYCL_LS, "clang++": COMPILER, "sycl-emu": SYCL_EMU}.items():
            (self.prefix / "bin" / name).write_text(text)
            (self.prefix / "bin" / name).chmod(0o755)
        self.has("opencl:cpu Processor x86_64")
        (self.prefix / "compiles").touch()
        self.env = {
            **os.environ,
            "PYTHONPATH": str(locations.PACKAGE.parent),
            "SYCL_SUITE_ROOT": str(top / "root"),
            "SYCL_SUITE_TOOLCHAIN": str(self.prefix),
            "SYCL_SUITE_RUNTIME": str(self.prefix),
            "SYCL_SUITE_DB": str(top / "tracker.db"),
            "XDG_STATE_HOME": str(top / "state"),
            "XDG_CACHE_HOME": str(top / "cache"),
            "TOP": str(top),
        }

    def has(self, *devices):
        (self.prefix / "devices").write_text("".join(f"{device}\n" for device in devices))

    def write(self, name, text):
        path = self.tests / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def program(self, name, body, directives=""):
        """A test that builds and runs a shell script."""
        head = "// RUN: %{build} -o %t.out\n// RUN: %{run} %t.out\n"
        return self.write(name, f"{head}{directives}\n{textwrap.dedent(body)}\n")

    @property
    def compiles(self):
        lines = (self.prefix / "compiles").read_text().splitlines()
        return [line for line in lines if "health_probe" not in line]

    def command(self, *options, devices="opencl:cpu"):
        self.report.unlink(missing_ok=True)
        chosen = [] if devices is None else ["--devices", devices]
        words = ["run", str(self.tests), *chosen, "--json", str(self.report), *options]
        return [sys.executable, "-m", "sycl_suite", *words]

    def call(self, command, **env):
        env = {**self.env, **env}
        return Ran(subprocess.run(command, env=env, capture_output=True, text=True), self.report)

    def ask(self, *words, **env):
        """Any command of sycl-suite."""
        return self.call([sys.executable, "-m", "sycl_suite", *map(str, words)], **env)

    def run(self, *options, devices="opencl:cpu", **env):
        return self.call(self.command(*options, devices=devices), **env)

    def start(self, *options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(self.command(*options), env=self.env, process_group=0, **pipes)

    def lit(self, *options, devices="opencl:cpu", config="", **env):
        self.write(
            "lit.cfg.py",
            "from sycl_suite import lit_format\n"
            f"lit_format.configure(config, lit_config, {str(self.tests)!r})\n{config}\n",
        )
        start = [sys.executable, "-c", "import lit.main; lit.main.main()"]
        words = ["-a", f"--param=sycl_devices={devices}", *options, str(self.tests)]
        return self.call([*start, *words], **env)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)
