"""Connects widgets to the session."""
