"""Readers of third-party formats."""
