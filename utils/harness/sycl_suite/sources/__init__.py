"""Where tests come from: the checkout, somebody else's tree, a bundle, or the harness itself."""

import functools

from sycl_suite import locations
from sycl_suite.sources.bundle import Bundle, Manifest
from sycl_suite.sources.source import Source
from sycl_suite.sources.trees import Trees


@functools.cache
def current() -> Source:
    """The source of the tests that the user names."""
    return Bundle(Manifest.load(locations.ROOT)) if locations.is_bundle() else Trees()
