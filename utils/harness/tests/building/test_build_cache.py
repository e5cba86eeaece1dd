"""With the real compiler: whatever could change a binary makes a new build, and nothing else."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sycl_suite import locations, toolchain

COMPILE = """
import os, pathlib, sys
from sycl_suite.building import compiler
done = compiler.run(sys.argv[1:], pathlib.Path.cwd(), os.environ, 600, plain=False)
print(done.output)
sys.exit(done.exit_code)
"""
SOURCE = """
#ifdef __SYCL_DEVICE_ONLY__
#include "device_only.hpp"
#else
#include "host_only.hpp"
#endif
#include <searched.hpp>
int main() { return STATUS; }
"""


def link_tree(source, target, opened):
    """A copy made of links, in which the files and folders named in `opened` can be replaced."""
    target.mkdir()
    for entry in source.iterdir():
        if entry.name in opened and entry.is_dir():
            link_tree(entry, target / entry.name, opened)
        else:
            (target / entry.name).symlink_to(entry)


def append_to(link):
    """Programs, bitcode and archives all work with a few more zeros at their end."""
    changed = link.with_name("changed")
    shutil.copy(link, changed)
    with changed.open("ab") as file:
        file.write(bytes(4))
    changed.replace(link)


class Project:
    def __init__(self, top):
        self.top, self.prefix, self.cache = top, top / "prefix", top / "cache/sycl-suite/compiled"
        real = toolchain.resolve(None)
        link_tree(real.prefix, self.prefix, {"bin", "compiler", "lib"})
        append_to(self.prefix / "bin/icpx")
        self.env = {
            **real.environment(os.environ),
            "PYTHONPATH": str(locations.PACKAGE.parent),
            "XDG_CACHE_HOME": str(top / "cache"),
        }
        self.write("src/a.cpp", SOURCE)
        self.write("src/device_only.hpp", "")
        self.write("src/host_only.hpp", "")
        self.write("late/searched.hpp", "#ifndef STATUS\n#define STATUS 0\n#endif\n")
        for folder in ("early", "work"):
            (top / folder).mkdir()

    def write(self, name, text):
        (self.top / name).parent.mkdir(exist_ok=True)
        (self.top / name).write_text(text)

    def compile(self, *flags, source="a.cpp", folder="work", **env):
        command = [self.prefix / "bin/icpx", "-no-canonical-prefixes", "-fsycl", *flags]
        command += ["-I../early", "-I../late", f"../src/{source}", "-o", "a.out"]
        (self.top / folder).mkdir(exist_ok=True)
        (self.top / folder / "a.out").unlink(missing_ok=True)
        return subprocess.run(
            [sys.executable, "-c", COMPILE, *command],
            cwd=self.top / folder,
            env={**self.env, **env},
            capture_output=True,
            text=True,
        )

    def builds(self, *flags, **options):
        """Whether the compiler ran, as opposed to its result being recalled."""
        before = self.entries()
        done = self.compile(*flags, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return self.entries() != before

    def entries(self):
        return {path: path.stat().st_mtime_ns for path in self.cache.glob("*.entry")}

    def status(self, folder="work"):
        return subprocess.call([self.top / folder / "a.out"], env=self.env)


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path)
    assert made.builds()
    return made


def test_an_unchanged_build_is_recalled_even_after_a_touch_or_a_new_runtime(project):
    (project.top / "src/a.cpp").touch()
    project.write("src/another_test.cpp", "")
    append_to(project.prefix / "lib/libsycl.so")
    assert not project.builds()
    assert project.status() == 0


@pytest.mark.parametrize("name", ["a.cpp", "device_only.hpp", "host_only.hpp"])
def test_a_change_to_the_source_or_to_a_header_of_either_pass_is_seen(project, name):
    project.write(f"src/{name}", "#error changed\n")
    assert "error: changed" in project.compile().stdout


def test_a_change_that_keeps_size_and_time_is_seen(project):
    header = project.top / "late/searched.hpp"
    before = header.stat()
    header.write_text(header.read_text().replace("0", "7"))
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.builds()
    assert project.status() == 7


def test_a_new_header_that_shadows_another_is_seen(project):
    project.write("early/searched.hpp", "#define STATUS 3\n")
    assert project.builds()
    assert project.status() == 3


def test_flags_and_the_drivers_variables_are_seen(project):
    assert project.builds("-DSTATUS=4")
    assert project.status() == 4
    assert project.builds(CCC_OVERRIDE_OPTIONS="#+-DSTATUS=5")


def test_a_change_to_each_part_of_the_toolchain_is_seen(project):
    parts = ["bin/icpx", "bin/compiler/sycl-post-link", "bin/compiler/llvm-spirv"]
    parts += ["lib/libsycl-cmath.bc", "lib/libsycl-devicelib-host.a", "bin/compiler/clang"]
    for part in parts:
        if part.endswith(".a"):
            (project.prefix / part).unlink()
            (project.prefix / part).write_bytes(b"!<arch>\n")
        else:
            append_to(project.prefix / part)
        assert project.builds(), part
    assert not project.builds()


@pytest.mark.parametrize("kind", ["entry", "product", "digest"])
def test_a_damaged_cache_gives_a_sound_binary(project, kind):
    damaged = list(project.cache.glob(f"*.{kind}"))
    assert damaged
    for path in damaged:
        path.write_bytes(path.read_bytes()[:-9] + b"\xff damaged")
    project.builds()
    assert project.status() == 0
    assert not project.builds()


def test_a_failed_build_is_not_recalled(project):
    project.write("src/b.cpp", '#include "missing.hpp"\nint main() {}\n')
    assert project.compile(source="b.cpp").returncode == 1
    project.write("src/missing.hpp", "")
    assert project.builds(source="b.cpp")


def test_builds_at_the_same_time_stay_apart_and_within_the_bound(project):
    def build(status):
        folder = f"work{status}"
        done = project.compile(f"-DSTATUS={status}", folder=folder, SYCL_SUITE_CACHE_MB="0.1")
        assert done.returncode == 0, done.stdout + done.stderr
        return project.status(folder)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(build, range(1, 5))) == [1, 2, 3, 4]
    build(5)
    assert sum(path.stat().st_size for path in project.cache.iterdir()) <= 0.1 * 2**20


KERNEL = """
#include <suite/device.hpp>
int main() {
  suite::Usm<int> value(1);
  suite::queue().single_task([at = value.get()] { *at = DEVICE_VALUE; }).wait();
  return value[0] + HOST_VALUE;
}
"""


def test_a_precompiled_header_gives_the_plain_result_and_follows_its_headers(project):
    project.env["ONEAPI_DEVICE_SELECTOR"] = "opencl:cpu"
    shutil.copytree(Path(locations.ROOT, "utils/include/suite"), project.top / "late/suite")
    header = project.top / "late/suite/device.hpp"
    text = header.read_text()
    header.write_text(text + "constexpr int HOST_VALUE = 10;\n")
    for value in (1, 2):
        project.write(f"src/{value}.cpp", KERNEL.replace("DEVICE_VALUE", str(value)))
        assert project.builds(source=f"{value}.cpp")
        assert project.status() == 10 + value
    assert any(path.read_bytes()[:4] == b"CPCH" for path in project.cache.glob("*.product"))
    header.write_text(text + "constexpr int HOST_VALUE = 20;\n")
    assert project.builds(source="2.cpp")
    assert project.status() == 22


def test_a_library_that_the_compiler_loads_is_an_input(tmp_path):
    """As in an LLVM that was built with BUILD_SHARED_LIBS=ON."""

    def build(name, text, *flags):
        command = ["x86_64-conda-linux-gnu-gcc", "-xc", "-", "-o", tmp_path / name, *flags]
        subprocess.run(command, input=text, text=True, check=True)

    def generate(word):
        build("libcodegen.so", f'const char *code = "{word}";', "-shared", "-fPIC")

    def compiled():
        env = {**os.environ, "PYTHONPATH": str(locations.PACKAGE.parent)}
        env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
        command = [sys.executable, "-c", COMPILE, tmp_path / "driver", "-o", "out"]
        subprocess.run(command, cwd=tmp_path / "work", env=env, check=True)
        return (tmp_path / "work/out").read_text()

    driver = """#include <stdio.h>
        #include <unistd.h>
        extern const char *code;
        int main(int count, char **words) {
          if (count > 3) return !printf(" \\"%s\\"\\n", words[0]);
          return !fprintf(fopen("out", "w"), "%s %d", code, getpid());
        }"""
    (tmp_path / "work").mkdir()
    generate("good")
    build("driver", driver, f"-L{tmp_path}", "-lcodegen", f"-Wl,-rpath,{tmp_path}")
    assert compiled() == compiled()
    generate("broken")
    assert compiled().startswith("broken")
