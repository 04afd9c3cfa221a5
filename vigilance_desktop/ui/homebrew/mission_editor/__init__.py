"""The mission editor."""
