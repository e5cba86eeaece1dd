"""The SQLite database that remembers every result."""
