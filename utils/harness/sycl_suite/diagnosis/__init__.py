"""Finds the layer of the stack that a failure comes from."""
