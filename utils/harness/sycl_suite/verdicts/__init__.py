"""From the output of attempts and the history of a test to its verdict."""
