"""All that a run asks of the place that its tests come from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path

from sycl_suite.dialect import inputs
from sycl_suite.dialect.config import Site
from sycl_suite.dialect.probes import Answers
from sycl_suite.dialect.script import Script


class Source(ABC):
    """The defaults are those of files that are built on this machine."""

    #: Whether the tests were built elsewhere, so that the compilers may be missing here.
    prebuilt = False

    @abstractmethod
    def find(self, paths: Iterable[str], site: Site | None = None) -> list[Script]:
        """The tests at or below the paths, by name; with no path, the default ones.

        To run them, give the `site`: their configs may depend on it.
        """

    @abstractmethod
    def name_of(self, path: Path) -> str:
        """The same in every checkout, so that a test keeps its history."""

    def folders(self, paths: Iterable[str]) -> dict[str, Path]:
        """The folders that `find` takes whole, by the start that their tests' names share."""
        return {}

    def edition(self, script: Script) -> str:
        """Changes when the test is edited."""
        return inputs.edition(script)

    def option_defaults(self) -> dict[str, object]:
        return {}

    def check_run(self, triples: Iterable[str], *, full: bool) -> None:
        """Refuses a run that these tests cannot serve."""
        return

    def host_features(self, found_here: set[str]) -> set[str]:
        return found_here

    def obstacle(self, script: Script) -> str:
        """Why the test cannot run from here, if so."""
        return ""

    def probed(self, script: Script) -> Answers | None:
        """None if the probes have yet to run."""
        return None

    def image(self, script: Script) -> Path | None:
        """The test's folder as its build left it."""
        return None
