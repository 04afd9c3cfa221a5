"""Dossiers, clocks, and the story so far."""
