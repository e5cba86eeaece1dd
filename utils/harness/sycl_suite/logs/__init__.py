"""Reads the test results in a log, from this suite or any other, in bounded memory."""
