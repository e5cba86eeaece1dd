"""Measures the product beside its peers. Each row is a module with `measure(bench)`."""
