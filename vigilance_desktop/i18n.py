"""The gettext functions. Every user-facing string is translated as a whole sentence."""

import gettext

from vigilance_desktop.paths import get_resource_path

_translation = gettext.translation("vigilance", get_resource_path("resources", "locale"), fallback=True)
_ = _translation.gettext
ngettext = _translation.ngettext
IS_TRANSLATED = isinstance(_translation, gettext.GNUTranslations)
