"""One worker's part of a campaign: runs programs, and follows up each new failure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sycl_suite.devices.device import Device
from sycl_suite.fuzzing import blame, families, reduction, tree
from sycl_suite.fuzzing.findings import Finding
from sycl_suite.fuzzing.program import Program
from sycl_suite.fuzzing.runner import Outcomes, Runner, Sighting
from sycl_suite.fuzzing.tree import Case
from sycl_suite.model import Outcome
from sycl_suite.verdicts.known_issues import KnownIssue

_CANDIDATES_IN_A_PROGRAM = 16
_SCHEDULES_TRIED = 5


@dataclass(frozen=True)
class Progress:
    """All that is known of one program. It replaces the earlier ones with its number."""

    number: int
    family: str
    #: Those that passed or failed on some device.
    cases: int
    kernels: int
    untested: int
    known: int
    findings: tuple[Finding, ...]
    finished: bool = False


@dataclass
class Campaign:
    runner: Runner
    seed: int
    families: Sequence[str]
    #: Those of the toolchain under test.
    issues: Sequence[KnownIssue]
    witnesses: Sequence[Device]
    _reduced: list[Finding] = field(default_factory=list)

    def work(self, numbers: Iterable[int]) -> Iterator[Progress]:
        for number in numbers:
            program = families.program(self.seed, number, self.families, self.issues)
            if program.cases:
                yield from self._examine(number, program)

    def _examine(self, number: int, program: Program) -> Iterator[Progress]:
        outcomes = Outcomes()
        progress = self._progress(number, program, outcomes)
        for _ in self.runner.stages(program, outcomes):
            yield (progress := self._progress(number, program, outcomes))
        found = sorted(progress.findings, key=lambda each: tree.size(each.case))
        for index, first in enumerate(found):
            if len(first.program.cases) > 1 or any(f.explains(first) for f in self._reduced):
                continue
            for found[index] in self._follow_up(first, program):
                yield replace(progress, findings=tuple(found))
            self._reduced.append(found[index])
            # A planted fault is one cause, whatever it looks like.
            if found[index].blame.party == blame.PLANTED:
                found = [found[index]]
                break
        yield replace(progress, findings=tuple(found), finished=True)

    def _progress(self, number: int, program: Program, outcomes: Outcomes) -> Progress:
        found = []
        for case, sightings in outcomes.failed.items():
            if new := [each for each in sightings if not self._is_known(case, each)]:
                party = blame.by_devices(new, outcomes.passed.get(case, []))
                found.append(Finding(number, replace(program, cases=(case,)), case, new[0], party))
        known = len(outcomes.failed) - len(found)
        for each in {each.symptom: each for each in outcomes.stray}.values():
            if not outcomes.has_traced(each.symptom):
                party = blame.by_devices([each], [])
                found.append(Finding(number, program, program.cases[0], each, party))
        tested = {*outcomes.passed, *outcomes.failed}
        return Progress(
            number,
            program.cases[0].family,
            cases=len(tested),
            kernels=sum(case.kernels for case in tested),
            untested=len(program.cases) - len(tested),
            known=known,
            findings=tuple(found),
        )

    def _is_known(self, case: Case, sighting: Sighting) -> bool:
        alike = (each for each in self.issues if each.outcome is sighting.failure.outcome)
        here = [each for each in alike if each.applies(each.test, sighting.device, None)]
        return any(cause <= tree.traits(case) for cause in families.known_causes(here, case.family))

    def _follow_up(self, finding: Finding, whole: Program) -> Iterator[Finding]:
        """Ever better versions of the finding."""
        session, sighting = self.runner.session, finding.sighting
        devices = [each for each in session.devices if each.name.text == sighting.device]
        runner = self.runner.on(devices, session.run.inject)

        def still_failing(cases: Sequence[Case]) -> list[Case]:
            # Otherwise a new failure could shrink into a known one.
            cases = [case for case in cases if not self._is_known(case, sighting)]
            outcomes = runner.run(replace(whole, cases=tuple(cases))) if cases else Outcomes()
            return [case for case in cases if outcomes.shows(case, sighting.symptom)]

        # What fails outside its case takes the others down with it.
        at_once = _CANDIDATES_IN_A_PROGRAM if sighting.failure.case else 1
        at_once = 1 if sighting.failure.outcome is Outcome.HANG else at_once
        for case in reduction.smaller_cases(finding.case, still_failing, at_once):
            yield (finding := replace(finding, case=case, program=replace(whole, cases=(case,))))
        # Without the other cases, the same seed gives another schedule.
        for step in range(_SCHEDULES_TRIED):
            alone = replace(finding.program, seed=whole.seed * (step + 1))
            if (outcomes := self.runner.run(alone)).shows(finding.case, sighting.symptom):
                finding = replace(finding, program=alone)
                break
        else:
            yield replace(finding, program=whole)
            return
        again = next(s for s in outcomes.failed[finding.case] if s.symptom == sighting.symptom)
        yield (finding := replace(finding, sighting=again, reduced=True))
        party = blame.confirmed(finding.program, outcomes, self.runner, self.witnesses)
        yield replace(finding, blame=party, confirmed=True)
