"""Packs, and the editors for assets, tables and missions."""
