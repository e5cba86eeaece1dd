"""The project's own tests and linters."""
