import json
import subprocess
import sys
from collections import Counter

from sycl_suite import locations
from sycl_suite.planting import sampling
from sycl_suite.planting.mutants import Mutant

# The host checks p[2] alone, p[0] is never negative, and p[1] is never 100.
CARELESS = """
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out
#include <suite/device.hpp>
int main(int argc, char **argv) {
  suite::Cases cases(argc, argv);
  cases.run("careless", [](suite::Case &c) {
    const suite::Usm<int> cells(8);
    std::fill(cells.begin(), cells.end(), 7);
    cells[0] = 70;
    suite::queue().single_task([p = cells.get()] {
      p[2] = p[0] / p[1];
      p[3] = 1;
      if (p[1] == 100)
        p[4] = 1;
    }).wait_and_throw();
    c.equal("quotient", cells[2], 10);
  });
  return cases.finish();
}
"""


def test_each_fate_is_measured_on_a_real_kernel(tmp_path):
    test, report = tmp_path / "careless.cpp", tmp_path / "mutants.json"
    test.write_text(CARELESS)
    command = [sys.executable, "-m", "sycl_suite", "mutants", test, "--seed=1", "--json", report]
    done = subprocess.run(command, cwd=locations.PACKAGE.parent, capture_output=True, text=True)
    assert done.returncode == 1, done.stdout + done.stderr
    fates = Counter((m["kind"], m["fate"]) for m in json.loads(report.read_text())["mutants"])
    assert {key: count for key, count in fates.items() if key[0] != "shift-offset"} == {
        ("swap-operands", "wrong_value"): 1,
        ("change-signedness", "same_effects"): 1,
        ("drop-store", "wrong_value"): 1,
        ("drop-store", "survived"): 1,
        ("drop-store", "not_reached"): 1,
    }


def test_tests_without_kernels_or_a_free_schedule_are_errors(machine):
    machine.program("plain.cpp", "true")
    for words, message in {(): "none of these tests", ("--seed=-1",): "not negative"}.items():
        ran = machine.ask("mutants", machine.tests, *words)
        assert (ran.status, message in ran.text) == (2, True), ran.text


def test_a_seed_draws_the_same_mutants_once_each_and_evenly_by_test():
    population = {
        test: [Mutant(test, str(i), "drop-store", "") for i in range(size)]
        for test, size in (("large", 5000), ("small", 60))
    }
    drawn = sampling.draw(population, 100, 7)
    assert drawn == sampling.draw(dict(reversed(population.items())), 100, 7)
    assert drawn != sampling.draw(population, 100, 8)
    assert len(set(drawn)) == 100
    assert 35 < sum(test == "small" for test, _ in drawn) < 61
    assert len(sampling.draw(population, 10**6, 7)) == 5060
