"""Exports a campaign as an Obsidian vault."""
