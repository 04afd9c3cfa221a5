"""The Agents dock, and recruiting."""
