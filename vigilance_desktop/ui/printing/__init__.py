"""File > Print, and exporting."""
