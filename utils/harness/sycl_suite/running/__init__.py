"""Turns tests into results: attempts, limits, workers and the journal."""
