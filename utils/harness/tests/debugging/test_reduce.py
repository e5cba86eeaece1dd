"""Reduces plain C++, which a made-up toolchain hands to the host's compiler."""

import re
import shutil
import signal
import subprocess
import sys

import pytest

from sycl_suite import locations
from sycl_suite.reducing import cuts, inlining, scaffolding, syntax, unused

HOST = shutil.which("x86_64-conda-linux-gnu-g++") or "c++"
COMPILER = f"""#!/bin/bash
[[ $1 == --version ]] && exec echo "clang version 21.0.0"
[[ $* == *-###* ]] && exit 1
[[ $* == *health_probe* ]] && exec cp /bin/true "${{@: -1}}"
for word; do [[ $word == -fsycl* || $word == -ferror-limit* ]] || words+=("$word"); done
exec {HOST} "${{words[@]}}"
"""
# Offers one cut that is too bold and one that is right, as C-Vise calls its test.
CVISE = """#!/bin/bash
test=${*: -2:1} file=${*: -1}
for cut in 's/getenv([^)]*)/1/' 's/total/t/g'; do
  mkdir -p try && sed "$cut" "$file" >"try/$file" && (cd try && "$test")
done
"""
PROGRAM = """// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
#include "Inputs/sum.h"
int unrelated(int x) { return x * 2; }
int main() {
  int other = unrelated(4);
  if (other != 8)
    return 3;
  int total = sum(2, 3);
  if (total != 5) {
    printf("error: the sum is %d\\n", total);
    return 1;
  }
}
"""
HEADER = """#pragma once
#include <stdio.h>
#include <stdlib.h>
// The planted fault.
inline int sum(int a, int b) { return a + b + (getenv("EMU_inject") != 0); }
inline int product(int a, int b) { return a * b; }
"""
PLANTED = ("--device", "emulator:gpu", "--inject", "store-dropped")


@pytest.fixture
def test(machine):
    (machine.prefix / "bin/clang++").write_text(COMPILER)
    (machine.prefix / "bin/cvise").write_text(CVISE)
    (machine.prefix / "bin/cvise").chmod(0o755)
    machine.env["PATH"] = f"{machine.prefix}/bin:{machine.env['PATH']}"
    del machine.env["SYCL_SUITE_ENVIRONMENT"]
    machine.write("Inputs/sum.h", HEADER)
    return machine.write("t.cpp", PROGRAM)


def statuses(machine, source):
    """With the fault, and without it."""
    file = machine.top / "alone.cpp"
    file.write_text(source)
    subprocess.run([HOST, file, "-o", machine.top / "alone"], check=True)
    runs = [subprocess.run([machine.top / "alone"], env=env) for env in ({"EMU_inject": "1"}, {})]
    return [run.returncode for run in runs]


def test_the_program_stands_alone_and_fails_only_with_the_fault(machine, test):
    out = machine.top / "best.cpp"
    ran = machine.ask("reduce", test, *PLANTED, "-o", out)
    source = out.read_text()
    assert ran.status == 0 and source in ran.text and "lines: C-Vise" in ran.text
    assert not re.search("sum.h|unrelated|product|total", source)
    assert statuses(machine, source) == [1, 0]


def test_an_interrupt_keeps_the_best_so_far(machine, test):
    command = [sys.executable, "-m", "sycl_suite", "reduce", test, *PLANTED]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=machine.env, **pipes) as process:
        next(line for line in process.stderr if "lines: one case" in line)
        process.send_signal(signal.SIGTERM)
        source = process.stdout.read()
    assert process.returncode == 0 and statuses(machine, source) == [1, 0]


def test_the_report_has_all_its_parts(machine, test):
    machine.run("--inject", "store-dropped", devices="emulator:gpu")
    command = [sys.executable, "-m", "sycl_suite", "report", "t.cpp", "--seconds", "1"]
    report = subprocess.check_output(command, env=machine.env, text=True)
    assert report.startswith("# (driver) `") and "the sum is 6`\n" in report
    for part in ("**Expected:**", "clang++ -fsycl", "**Flake rate:**", "clang version 21.0.0"):
        assert part in report
    assert statuses(machine, re.findall(r"```cpp\n(.*?)```", report, re.S)[0]) == [1, 0]


def test_with_nowhere_to_pass_what_has_no_effect_is_kept(machine, test):
    machine.write("Inputs/sum.h", HEADER.replace('(getenv("EMU_inject") != 0)', "1"))
    test.write_text(PROGRAM.replace("if (total", "total = total / 1;\n  if (total"))
    ran = machine.ask("reduce", test, "--device", "emulator:gpu")
    assert "total = total / 1;" in ran.text and "check that it is correct" in ran.text


def test_the_stand_ins_replace_the_suites_cases(machine):
    header = (locations.ROOT / "utils/include/suite/cases.hpp").read_text()
    header = re.sub(r'#include "events.hpp"|#pragma once', "", syntax.without_comments(header))
    text = f"""#include <cstdint>\n{header}
        int main(int argc, char **argv) {{
          suite::Cases cases(argc, argv);
          cases.run("other", [](suite::Case &c) {{ c.fail("never"); }});
          cases.run("mine", [](suite::Case &c) {{ c.equal("x", !getenv("EMU_inject"), 1); }});
          return cases.finish();
        }}"""
    text = next(unused.candidates(next(scaffolding.stand_ins(text, "mine"))))
    text = next(cuts.other_cases(text, "mine"))
    assert "never" not in text and "fnmatch(" not in text
    assert statuses(machine, text) == [1, 0]


def squeezed(text):
    return "".join(text.split())


def test_comments_go_and_literals_stay():
    text = """a("//", '"', R"x(/* " */)x", 1'000); // it's gone\n/* so "is" this */b;"""
    assert squeezed(syntax.without_comments(text)) == """a("//",'"',R"x(/*"*/)x",1'000);b;"""


def test_statements_end_where_the_language_ends_them():
    parts = [
        "#define A {\n",
        "struct S { S() : x{1}, y{2} {} int x, y; } s;",
        "if (a) { b; } else if (c) d; else { e; }",
        "auto f = [] { g; };",
        "do { h; } while (i);",
        "template <class T> void j(T) { k; }",
    ]
    text = "".join(parts)
    found = [text[slice(*s.span)] for s in syntax.statements(syntax.tokens(text))]
    assert found == [part.strip() for part in parts]


def test_what_is_unused_goes_in_a_chain_but_data_members_stay():
    text = """int a() { return 1; } int b() { return a(); }
              struct S { int pad; int get() { return b(); } }; int main() { S s; puts("a b"); }"""
    swept = squeezed(next(unused.candidates(text)))
    assert swept == squeezed('struct S { int pad; }; int main() { S s; puts("a b"); }')


def test_a_function_that_is_called_once_is_inlined():
    text = """template <class T, class F> void each(int n, F f, int step = 2) { f(T(n), step); }
              int main() { each<char>(1 + 1, show); }"""
    wanted = "int main() { { int n = 1 + 1; show(char(n), 2); } }"
    assert [*map(squeezed, inlining.candidates(text))] == [squeezed(wanted)]


def test_a_list_of_types_shrinks_to_one():
    assert "all<long>();" in cuts.type_lists("all<pair<int, int>, long>();")
