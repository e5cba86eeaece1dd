"""Generates programs, runs them, and reduces what fails."""
