"""Runs one command under a limit, and leaves none of its processes behind."""
