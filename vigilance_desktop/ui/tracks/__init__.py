"""Mysteries and foes."""
