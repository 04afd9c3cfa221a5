"""Pages, for the preview, the printer and PDF alike. Sizes are in pixels at 96 to the inch."""
