import itertools
import json

import pytest

from sycl_suite import result_file
from sycl_suite.model import Shard

TESTS = ["a.cpp", "b.cpp", "c.cpp", "d.cpp"]


def shard(desk, index, script="p", device="opencl:cpu", ran=None, **fields):
    scripts = dict.fromkeys(TESTS[index - 1 :: 2][:ran], script)
    return desk.save(desk.run(scripts, device, shard=Shard(index, 2), tests=TESTS, **fields))


@pytest.fixture
def merge(desk):
    def merge(*words):
        merge.file = desk.folder / "merged.json"
        merge.status, merge.text = desk.command("merge", *words, "--json", merge.file)
        results = result_file.load(merge.file).results if merge.file.exists() else []
        return {(r.test, r.device): r.verdict for r in results}

    return merge


def test_shards_of_two_devices_make_one_verdict(desk, merge):
    files = [shard(desk, 1), shard(desk, 2), shard(desk, 1, device="hip:gpu")]
    verdicts = merge(*files, shard(desk, 2, "f", "hip:gpu"))
    assert (merge.status, len(verdicts)) == (1, 8)
    assert {key for key, verdict in verdicts.items() if verdict.blocks} == {
        ("b.cpp", "hip:gpu"),
        ("d.cpp", "hip:gpu"),
    }


def test_order_repetition_and_merging_again_change_nothing(desk, merge):
    files = [shard(desk, 1, "fp"), shard(desk, 2)]
    merge(*files)
    first = merge.file.read_text()
    for again in (files[::-1], files * 2, [merge.file]):
        merge(*again)
        assert (merge.status, merge.file.read_text()) == (0, first)
    assert len(desk.judge().history("a.cpp", "opencl:cpu").latest(9)) == 1


def test_a_missing_shard_is_infrastructure_until_it_is_added(desk, merge):
    verdicts = merge(shard(desk, 1))
    assert (merge.status, verdicts["b.cpp", "opencl:cpu"]) == (3, "infrastructure")
    assert "shard 2/2 is missing" in merge.text
    merge(merge.file)
    assert merge.status == 3
    merge(merge.file, shard(desk, 2))
    assert merge.status == 0


@pytest.mark.parametrize("ran", [0, 1, 2])
def test_a_shard_that_was_cut_off_is_never_green(desk, merge, ran):
    merge(shard(desk, 1), shard(desk, 2, ran=ran, complete=False))
    assert (merge.status, "shard 2/2 was cut off" in merge.text) == (3, True)


def test_a_file_that_is_absent_or_cut_anywhere_is_never_green(desk, merge):
    whole, part = shard(desk, 1), shard(desk, 2)
    text = part.read_text()
    for length in range(0, len(text), 97):
        part.write_text(text[:length])
        merge(whole, part)
        assert merge.status == 3, length
    merge(desk.folder / "absent.json")
    assert merge.status == 3


def test_a_device_with_no_file_is_noticed(desk, merge):
    verdicts = merge(shard(desk, 1), shard(desk, 2), "--devices", "opencl:cpu;hip:gpu")
    assert (merge.status, verdicts["a.cpp", "hip:gpu"]) == (3, "infrastructure")


def test_a_device_may_go_by_its_other_name(desk, merge):
    files = [shard(desk, index, device="emulator:gpu") for index in (1, 2)]
    merge(*files, "--devices", "ext_intel_esimd_emulator:gpu")
    assert merge.status == 0


@pytest.mark.parametrize(("first", "status"), [("d", 0), ("f", 1)])
def test_a_second_run_mends_a_sick_machine_but_hides_no_failure(desk, merge, first, status):
    for files in itertools.permutations([shard(desk, 1), shard(desk, 2, first), shard(desk, 2)]):
        merge(*files)
        assert merge.status == status


def test_shards_in_which_nothing_ran_are_not_green(desk, merge):
    merge(shard(desk, 1, "s"), shard(desk, 2, "s"))
    assert merge.status == 2


def test_files_that_do_not_belong_together_are_refused(desk, merge):
    merge(shard(desk, 1, revision="one"), shard(desk, 2, revision="two"))
    assert (merge.status, "'one' and 'two'" in merge.text) == (2, True)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"version": 2, "results": []}, "it has format 2"),
        ({"tests": []}, "it has no results"),
        ({"results": [{"test": 1}]}, "expected str"),
    ],
)
def test_a_foreign_file_is_refused(desk, merge, document, message):
    (path := desk.folder / "foreign.json").write_text(json.dumps(document))
    merge(path)
    assert (merge.status, message in merge.text) == (2, True)
