"""Immutable data: everything that is saved, and everything that packs define."""
