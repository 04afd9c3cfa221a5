"""Reusable widgets. They do not import the session or the view model."""
