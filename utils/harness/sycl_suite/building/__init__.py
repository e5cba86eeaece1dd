"""Compiles tests quickly: a cache of outputs, and precompiled headers."""
