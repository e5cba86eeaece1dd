"""Plants faults and mutants in the reference runtime, and asks whether tests notice."""
