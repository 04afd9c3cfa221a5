"""The user interface. Widgets follow the view model's signals, send it commands, and contain no rules."""
