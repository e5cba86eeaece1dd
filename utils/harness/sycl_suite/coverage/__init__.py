"""Measures which of the toolchain's public functions the tests call."""
