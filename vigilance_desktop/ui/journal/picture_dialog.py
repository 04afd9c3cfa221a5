"""Shows one of the journal's pictures as large as the screen allows."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from vigilance_desktop.drawing.images import decode_image
from vigilance_desktop.i18n import _
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.dialogs import BaseDialog
from vigilance_desktop.ui.widgets.factories import create_label

DIALOG_FRAME = QSize(80, 190)


def show_picture(parent: QWidget, model: CampaignViewModel, image_id: str) -> None:
    if not (image := decode_image(model.view.get_image(image_id))):
        return
    ratio, label = parent.devicePixelRatio(), create_label()
    size = image.size().boundedTo((parent.screen().availableSize() - DIALOG_FRAME) * ratio)
    pixmap = QPixmap.fromImage(
        image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
    )
    pixmap.setDevicePixelRatio(ratio)
    label.setPixmap(pixmap)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    label.setAccessibleName(_("Picture"))
    dialog = BaseDialog(parent.window(), _("Picture"))
    dialog.build_layout(label)
    dialog.open()
