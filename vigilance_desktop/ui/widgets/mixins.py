"""A class can have only one Qt base, so a mixin has one only for the type checker."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    QtBase = QWidget
else:
    QtBase = object
