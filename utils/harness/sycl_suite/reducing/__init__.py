"""Shrinks a failing test to a small program of its own."""
