"""The case board."""
