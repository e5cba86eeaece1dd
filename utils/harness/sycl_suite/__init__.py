"""Runs SYCL tests, and tells a regression from a flake, a hang or a sick machine."""

__version__ = "0.1.0"
