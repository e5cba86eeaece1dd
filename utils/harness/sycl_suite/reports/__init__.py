"""A run as people and CI services read it. Each format is a module with `render`."""
