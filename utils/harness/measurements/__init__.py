"""The measurements behind the figures in docs/verdicts.md and docs/triage.md. Each module is a program."""
