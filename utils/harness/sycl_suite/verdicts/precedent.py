"""Earlier results that show a failure to be older than the change, unless it has become worse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sycl_suite.model import Attempt, Excuse, Failure, Outcome, Role, Run, Verdict, release_of
from sycl_suite.statistics import Rate, chance_at_rate, chance_of_so_many
from sycl_suite.tracker.baseline import Base
from sycl_suite.tracker.entries import Entry
from sycl_suite.tracker.history import History
from sycl_suite.verdicts import sampling

#: Seeds on which the failure did not show that are tried again, to see that it has not spread.
_CLEAN_SEEDS = 3
#: A failure whose extent is a count is seen this often, since the count may vary.
_EXTENT_SAMPLES = 3
#: A failure that came and went is steady now after this many in a row: at 80%, one time in 800.
_STEADY_NOW = 30
#: Results that are read for the seeds of an old fault.
_RECENT = 20


@dataclass
class Precedent:
    failure: Failure
    #: The result that shows it.
    entry: Entry
    #: The attempts of that result, and of those that say on which seeds it does not show.
    before: Sequence[Attempt]
    #: Otherwise it is in the history only, and has to prove that it depends on the seed.
    on_baseline: bool

    def worse(self, now: Sequence[Attempt]) -> str:
        """How it has become worse, if it has."""
        old, new = self._instances(self.before), self._instances(now)
        if (lines := max(f.lines for f in new)) > max(f.lines for f in old):
            return f"it now shows in {lines} RUN lines"
        extent, most = min(f.extent for f in new), max(f.extent for f in old)
        if most and sampling.is_much_more(extent, most):
            return f"it has grown from {most} to {extent}"
        if not self.is_replayable:
            found, usual = self._retries(now), sampling.rate(self.before, self._shows)
            never_passes = found.events == found.trials
            if never_passes or chance_of_so_many(found, usual) < sampling.FALSE_ALARM:
                return f"it used to show in only {usual.events} of {usual.trials} attempts"
        elif spread := [a.seed for a in now if self._shows(a) and a.seed in self._clean_seeds]:
            return f"it now shows with seed {spread[0]} too"
        return ""

    def holds(self, now: Sequence[Attempt]) -> bool:
        if self.worse(now):
            return False
        if self.on_baseline:
            return True
        seeds = self._rates(now)
        if not all(found.events in (0, found.trials) for found in seeds.values()):
            return False
        replayed = any(seeds[seed].events for seed in self._failing_seeds if seed in seeds)
        # The seed that failed first is why the others were tried, so it is left out.
        chosen = {*self._failing_seeds, self._first(now).seed}
        failing = sum(found.events > 0 for seed, found in seeds.items() if seed not in chosen)
        passing = sum(not found.events for seed, found in seeds.items() if seed not in chosen)
        wanted = min(_CLEAN_SEEDS, len(self._clean_seeds) or _CLEAN_SEEDS)
        return replayed and passing >= max(wanted, failing)

    def seeds_to_try(self, now: Sequence[Attempt]) -> Iterator[int | None]:
        """Of attempts that could show it to be worse, or to be the old fault."""
        first, tried = self._first(now), {attempt.seed for attempt in now}
        if not self.is_replayable:
            if self._rate_is_unsettled(now):
                yield first.seed
            return
        if self.worse(now):
            return
        yield from (seed for seed in self._clean_seeds[:_CLEAN_SEEDS] if seed not in tried)
        if self.on_baseline:
            counted = self._instances(now)[0].extent > 1 and self.failure.outcome is Outcome.FAIL
            if counted and len(now) < _EXTENT_SAMPLES:
                yield first.seed
        elif tried.isdisjoint(self._failing_seeds) and not all(map(self._shows, now)):
            yield self._failing_seeds[0]

    def _rate_is_unsettled(self, now: Sequence[Attempt]) -> bool:
        found = self._retries(now)
        chance = chance_of_so_many(found, sampling.rate(self.before, self._shows))
        wanted = _STEADY_NOW if found.events == found.trials else sampling.FEWEST_SAMPLES
        suspicious = sampling.FALSE_ALARM <= chance < sampling.SUSPICIOUS
        return (found.trials < wanted or suspicious) and sampling.affordable(now)

    @property
    def seeds(self) -> Rate:
        """On how many of the seeds that were tried it showed."""
        return Rate(len(self._failing_seeds), len(self._before))

    @property
    def is_replayable(self) -> bool:
        return all(found.events in (0, found.trials) for found in self._before.values())

    @cached_property
    def _before(self) -> dict[int | None, Rate]:
        return self._rates(self.before)

    @cached_property
    def _failing_seeds(self) -> list[int | None]:
        return [seed for seed, found in self._before.items() if found.events]

    @cached_property
    def _clean_seeds(self) -> list[int | None]:
        return [seed for seed, found in self._before.items() if not found.events]

    def _rates(self, attempts: Sequence[Attempt]) -> dict[int | None, Rate]:
        groups = sampling.by_seed(attempts).items()
        return {seed: sampling.rate(group, self._shows) for seed, group in groups}

    def _retries(self, now: Sequence[Attempt]) -> Rate:
        return sampling.rate(sampling.after_first(now, self._shows), self._shows)

    def _shows(self, attempt: Attempt) -> bool:
        return self.failure in attempt.failure_set

    def _first(self, attempts: Sequence[Attempt]) -> Attempt:
        return next(filter(self._shows, attempts))

    def _instances(self, attempts: Sequence[Attempt]) -> list[Failure]:
        return [a.failure_set[self.failure] for a in attempts if self._shows(a)]


@dataclass
class Precedents:
    """Those of one test on one device."""

    history: History
    base: Base | None
    run: Run
    _found: dict[Failure, Precedent | None] = field(default_factory=dict)

    def of(self, failure: Failure) -> Precedent | None:
        if failure not in self._found:
            self._found[failure] = self._on_baseline(failure) or self._on_some_seeds(failure)
        return self._found[failure]

    def extent_on_base(self, failure: Failure) -> int | None:
        found = (a.failure_set[failure].extent for a in self._on_base if failure in a.failure_set)
        return max(found, default=None) or None

    @cached_property
    def _on_base(self) -> list[Attempt]:
        entries = self.base.entries if self.base and self.base.revision.excuses else []
        return [attempt for entry in entries for attempt in self.history.attempts(entry)]

    def _on_baseline(self, failure: Failure) -> Precedent | None:
        entries = self.base.entries if self.base and self._on_base else []
        entry = next((entry for entry in entries if self._is_broken_by(failure, entry)), None)
        return Precedent(failure, entry, self._on_base, True) if entry else None

    def _on_some_seeds(self, failure: Failure) -> Precedent | None:
        """A seed that shows an old fault may turn up long after the change that caused it."""
        entries = [e for e in self.history.showing(failure, _RECENT) if self._is_of_another(e)]
        if not (entries := [entry for entry in entries if self._is_broken_by(failure, entry)]):
            return None
        later = [e for e in self.history.latest(_RECENT) if e.finished > entries[-1].finished]
        later = [e for e in later if e not in entries and self._has_this_release(e)]
        attempts = [a for entry in (*entries, *later) for a in self.history.attempts(entry)]
        attempts += self._on_base
        kinds = {sampling.is_free(a.seed) for a in attempts if failure in a.failure_set}
        attempts = [a for a in attempts if a.seed is not None and sampling.is_free(a.seed) in kinds]
        found = Precedent(failure, entries[-1], attempts, False)
        mostly = chance_at_rate(found.seeds, 0.5) < 0.05
        return found if found.seeds.events and found.is_replayable and not mostly else None

    def _is_of_another(self, entry: Entry) -> bool:
        """An earlier try at this change is no precedent for it."""
        same_branch = entry.role is Role.CHANGE and entry.branch == self.run.branch
        other_code = (entry.revision, entry.toolchain) != (self.run.revision, self.run.toolchain)
        return other_code and not same_branch and self._has_this_release(entry)

    def _has_this_release(self, entry: Entry) -> bool:
        return release_of(entry.toolchain) == release_of(self.run.toolchain)

    def _is_broken_by(self, failure: Failure, entry: Entry) -> bool:
        """Neither a known issue nor a flake that was let pass says that the test was broken."""
        attempts = self.history.attempts(entry)
        excuses = {a.failure_set[failure].excuse for a in attempts if failure in a.failure_set}
        blocked = entry.verdict in (Verdict.REGRESSION, Verdict.HANG)
        return Excuse.PREEXISTING in excuses or (blocked and Excuse.NONE in excuses)
