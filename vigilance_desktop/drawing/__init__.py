"""Painting that the window and the printed page share."""
