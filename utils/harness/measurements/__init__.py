"""The measurements behind the figures in docs/triage.md. Each module is a program."""
