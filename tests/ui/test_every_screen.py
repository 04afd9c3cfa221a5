import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CATALOG_OVERRIDE_SCRIPT = """
import gettext, runpy, sys
find, directory = gettext.find, sys.argv.pop(1)
gettext.find = lambda domain, _directory, *rest, **named: find(domain, directory, *rest, **named)
"""
TOUR = CATALOG_OVERRIDE_SCRIPT + "runpy.run_module('tests.ui.tour', run_name='__main__')"
PRINT_NAMES_SCRIPT = (
    CATALOG_OVERRIDE_SCRIPT
    + """
from vigilance_desktop.i18n import _
from vigilance_desktop.packs.built_in import load_built_in_content
get_move = load_built_in_content().get_move
print(_("Saved"), get_move("face-danger").name, get_move("compel").name, sep="|")
"""
)


def run_python(*arguments, language="en"):
    env = os.environ | {"LANGUAGE": language, "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8", timeout=600)


def run_tour(directory, screen, language="en"):
    done = run_python("-c", TOUR, directory, *screen, directory / "tour", language=language)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    errors = json.loads(done.stdout)
    assert errors["screens"] > 70
    return errors


def write_translation(directory, language):
    return run_python("packaging/translations.py", language, "--directory", directory)


@pytest.mark.parametrize("screen", [(1366, 768, 100), (1366, 768, 150), (1920, 1080, 150), (1920, 1080, 200)], ids=str)
def test_every_control_is_named_and_nothing_is_clipped(tmp_path, screen):
    errors = run_tour(tmp_path, screen)
    assert (errors["unnamed"], errors["clipped"]) == ([], [])
    assert "Face Danger" in errors["english"]


def test_a_pseudo_translation_reaches_every_word_and_fits(tmp_path):
    assert write_translation(tmp_path, "qps").returncode == 0
    errors = run_tour(tmp_path, (1366, 768, 100), "qps")
    assert (errors["english"], errors["clipped"]) == ([], [])


def test_a_language_is_added_as_the_docs_say(tmp_path):
    write_translation(tmp_path, "de")
    catalogue = tmp_path / "de" / "LC_MESSAGES" / "vigilance.po"

    def set_translation(english, german):
        text = catalogue.read_text("utf-8").replace(f'"{english}"\nmsgstr ""', f'"{english}"\nmsgstr "{german}"')
        catalogue.write_text(text, "utf-8")

    set_translation("Saved", "Gespeichert")
    set_translation("Face Danger", "Der Gefahr trotzen")
    assert ": 2 of " in write_translation(tmp_path, "de").stdout
    assert (
        run_python("-c", PRINT_NAMES_SCRIPT, tmp_path, language="de_AT").stdout
        == "Gespeichert|Der Gefahr trotzen|Compel\n"
    )
    set_translation("Turn to {agent}", "Weiter zu {Agent}")
    assert "The braces in “Weiter zu {Agent}” differ" in write_translation(tmp_path, "de").stderr
