"""The devices under test: their names, what they can do, and whether they are alive."""
