"""The journal's widgets."""
