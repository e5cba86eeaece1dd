import pytest

from measurements import combinations
from sycl_suite import result_file


@pytest.mark.parametrize("history", [0, 1])
def test_a_change_blocks_exactly_if_it_has_a_fault_with_no_excuse_of_its_own(machine, history):
    def run(options):
        machine.ask("run", *options, "--devices=opencl:cpu", f"--json={machine.report}")
        return result_file.load(machine.report)

    judged = combinations.judge(machine.top, 40, seed=history, history=history, run=run)
    assert [(test, faults) for test, faults, blocked in judged if blocked != bool(faults)] == []
    assert 8 < sum(blocked for _, _, blocked in judged) < 32
