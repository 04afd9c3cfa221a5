"""The desktop app for the role-playing game Vigilance."""

__version__ = "0.1.0"
