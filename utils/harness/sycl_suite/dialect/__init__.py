"""The language of test files, and how lit finds and runs them."""
