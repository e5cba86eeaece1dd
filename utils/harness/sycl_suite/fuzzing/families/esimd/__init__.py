"""ESIMD: regions, views, merges and masks that feed atomics, gathers and scatters."""
