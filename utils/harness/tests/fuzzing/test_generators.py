import subprocess
import sys

import pytest

from sycl_suite.fuzzing import families, reduction, tree
from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.families import FAMILIES
from sycl_suite.fuzzing.scalars import BFLOAT16, HALF, I8, I32, I64, U16, U32, common
from sycl_suite.model import Outcome
from sycl_suite.verdicts import known_issues
from sycl_suite.verdicts.known_issues import KnownIssue


def cases_of(family, count):
    dice = Dice("test")
    return list(filter(None, (FAMILIES[family].generate(dice) for _ in range(count))))


def test_arithmetic_that_is_undefined_or_rounds_is_invalid():
    assert (U32.result(2**32 + 1), I8.decode(0xFF), BFLOAT16.encode(-1.5)) == (1, -1, 0xBFC0)
    assert (common(I8, U16), common(I32, U32), common(U32, I64)) == (I32, U32, I64)
    for unsound in (
        lambda: I32.result(2**31),
        lambda: U32.encode(-1.0),
        lambda: BFLOAT16.encode(257),
        lambda: HALF.decode(0x7E00),
    ):
        with pytest.raises(tree.InvalidError):
            unsound()


@pytest.mark.parametrize("family", FAMILIES)
def test_a_case_shrinks_to_its_cause_in_few_compilations(family):
    for case in cases_of(family, 2):
        cause, calls = max(tree.traits(case), default="", key=lambda t: (len(t), t)), []

        def still_failing(cases, cause=cause, calls=calls):
            calls.append(cases)
            assert all(map(tree.is_valid, cases))
            return [each for each in cases if cause in {"", *tree.traits(each)}]

        *_, smallest = case, *reduction.smaller_cases(case, still_failing, 16)
        assert cause in {"", *tree.traits(smallest)}
        assert (len(tree.traits(smallest)) <= 5, len(calls) <= 16) == (True, True)


def test_a_known_cause_is_not_generated():
    def traits(issues):
        return set().union(*map(tree.traits, families.program(1, 0, ["pointers"], issues).cases))

    issue = KnownIssue("a.cpp", Outcome.FAIL, "", "", fuzz=("pointers/select", "groups/local"))
    assert traits([]) - traits([issue]) >= {"select"}
    assert "local" in traits([issue])


def test_the_known_issues_name_families_that_exist():
    causes = [cause for issue in known_issues.load(None) for cause in issue.fuzz]
    assert {cause.partition("/")[0] for cause in causes} <= set(FAMILIES)


def test_each_family_builds_and_passes_on_the_emulator(tmp_path):
    few_cases = (
        "import sys; from sycl_suite import cli; from sycl_suite.fuzzing.families import *;"
        "FAMILIES.update({n: Family(f.generate, 2) for n, f in FAMILIES.items()});"
        "sys.exit(cli.main())"
    )
    words = ["fuzz", "--seed=1", "--programs=5", "--devices=emulator:gpu", f"--out={tmp_path}"]
    folder = families.__path__[0] + "/../../.."
    done = subprocess.run(
        [sys.executable, "-c", few_cases, *words], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"2 {family}" in done.stdout for family in FAMILIES), done.stdout
