import pytest
from PySide6.QtWidgets import QLabel
from shiboken6 import delete, isValid

from vigilance_desktop.ui.widgets.flow_layout import FlowLayout
from vigilance_desktop.ui.widgets.layouts import create_row, take_widgets, wrap_in_widget


@pytest.mark.parametrize("kind", [FlowLayout, create_row])
def test_emptying_a_layout_frees_its_items_but_not_its_widgets(qapp, kind):
    holder = wrap_in_widget(kind(QLabel("a")))
    item = holder.layout().itemAt(0)
    assert [label.text() for label in take_widgets(holder.layout())] == ["a"]
    assert not isValid(item)
    delete(holder)
