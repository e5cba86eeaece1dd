"""Packs built tests, their kernels and their libraries for a machine with no compiler."""
