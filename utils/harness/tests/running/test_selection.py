from pathlib import Path


def names(ran):
    return [Path(result["test"]).name for result in ran.results]


def test_shards_take_each_test_once_whatever_their_history(machine):
    for name in "abcde":
        machine.write(f"{name}.test", f"RUN: test {name} != d")
    machine.run()
    shards = [machine.run("--shard", "1/2"), machine.run("--shard", "2/2", SYCL_SUITE_DB="")]
    assert sorted(names(shards[0]) + names(shards[1])) == [f"{name}.test" for name in "abcde"]
    assert all(len(shard.report["tests"]) == 5 for shard in shards)


def test_a_shard_outside_the_range_is_refused_and_an_empty_one_is_left_to_the_merge(machine):
    machine.write("a.test", "RUN: true")
    assert [machine.run("--shard", text).status for text in ("0/2", "3/2", "1/2")] == [2, 2, 0]
    empty = machine.run("--shard", "2/2")
    assert (empty.status, empty.results, empty.report["complete"]) == (0, [], True)


def test_the_last_failure_starts_first_and_then_the_slowest(machine):
    machine.write("a.test", "RUN: true")
    machine.write("b.test", "RUN: sleep 0.5")
    machine.write("c.test", "RUN: false")
    machine.run()
    assert names(machine.run("-j1")) == ["c.test", "b.test", "a.test"]
