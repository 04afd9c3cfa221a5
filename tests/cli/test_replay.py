import json
import subprocess
import sys
from contextlib import closing

import pytest

from vigilance_desktop.cli import system_libraries
from vigilance_desktop.cli.main import main
from vigilance_desktop.storage.campaign import Campaign

CASE = """
[[case]]
id = "one"
steps = [{ move = "gather-information", dice = [6, 1, 2] }, { note = "Зоя <b>waits</b>" }]
"""


@pytest.fixture
def case_file(tmp_path):
    (tmp_path / "cases.toml").write_text(CASE, "utf-8")
    return tmp_path / "cases.toml"


def test_replay_runs_without_qt(case_file):
    program = "import sys; from vigilance_desktop.cli.main import main; main(); assert 'PySide6' not in sys.modules"
    run = subprocess.run([sys.executable, "-c", program, "replay", case_file], capture_output=True, check=True)
    assert json.loads(run.stdout)["agents"]["A"]["momentum"] == 4


def test_a_bad_case_does_not_stop_the_others(case_file, capsys):
    case_file.write_text('[[case]]\nid = "bad"\nsteps = [{ move = "heal", dise = [1] }]\n' + CASE, "utf-8")
    assert main(["replay", str(case_file)]) == 0
    invalid_result, valid_result = map(json.loads, capsys.readouterr().out.splitlines())
    assert "steps.0.dise" in invalid_result["error"]
    assert valid_result["error"] is None


@pytest.mark.parametrize(("data", "message"), [(b"[[case", "TOML"), (b"", "no [[case]]"), (b"# Se\xf1ora", "UTF-8")])
def test_a_file_that_cannot_be_read_exits_with_2(case_file, capsys, data, message):
    case_file.write_bytes(data)
    assert main(["replay", str(case_file)]) == 2
    assert message in capsys.readouterr().err


def test_save_plays_into_a_new_campaign_and_never_an_old_one(case_file, tmp_path, capsys):
    command = ["replay", str(case_file), "--save", str(tmp_path / "Cold Kettle.vigil")]
    assert main(command) == 0
    assert capsys.readouterr().err == "saved 1\nsaved 2\n"
    assert main(command) == 2
    with closing(Campaign.open_file(tmp_path / "Cold Kettle.vigil")) as campaign:
        assert (campaign.title, len(campaign.journal)) == ("Cold Kettle", 2)
        assert campaign.journal.get_last_entry().text == "Зоя <b>waits</b>"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks them")
def test_a_missing_library_is_named_by_its_package(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setitem(system_libraries.X11_LIBRARIES, "libnot-here.so.4", "libnot-here4")
    assert main([]) == 1
    assert "libnot-here4" in capsys.readouterr().err
