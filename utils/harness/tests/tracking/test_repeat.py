def test_clean_runs_say_what_they_prove_and_share_one_build(machine):
    test = machine.program("a.cpp", 'echo $SYCL_SUITE_SEED >>"$TOP/seeds"')
    ran = machine.ask("repeat", test, "--device=opencl:cpu")
    assert (ran.status, "29 clean runs rule out" in ran.text) == (0, True)
    assert len(set((machine.top / "seeds").read_text().split())) == 29
    assert len(machine.compiles) == 1


def test_a_flake_ends_the_repeats_and_fails_the_command(machine):
    test = machine.program("a.cpp", 'echo >>"$TOP/runs"; (($(wc -l <"$TOP/runs") != 4))')
    ran = machine.ask("repeat", test, "--device=opencl:cpu")
    assert (ran.status, "FLAKY" in ran.text, "run 4 ended in 'fail'" in ran.text) == (1, True, True)
    assert "1/4 = 25%" in machine.ask("flaky").text


def test_a_failure_that_replays_on_its_seed_is_a_regression(machine):
    machine.program("a.cpp", "((SYCL_SUITE_SEED != 13))")
    result = machine.run("--seed=10", "--repeat=9").only
    assert result["verdict"] == "regression"
    assert "--seed 13" in result["reproduce"]


def test_too_many_repeats_are_refused(desk):
    status, text = desk.command("repeat", "a.cpp", "--rate=0.001%")
    assert (status, "the limit is 20000" in text) == (2, True)


def test_a_steady_known_failure_does_not_end_the_repeats(machine):
    test = machine.program("a.cpp", "echo 'x: old'; echo 'CASE x: fail'; exit 1")
    issues = f"--known-issues={machine.top}/issues.toml"
    machine.run()
    machine.ask("track", test, issues)
    ran = machine.ask("repeat", test, "--device=opencl:cpu", issues)
    assert (ran.status, "29 clean runs rule out" in ran.text) == (0, True)
