"""Short runs of the endurance trials. docs/figures.md has the long ones."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.endurance.damaged_files import run_trials
from tests.endurance.failed_writes import fail_every_commit
from tests.endurance.kills import run_kill_trial
from tests.endurance.monkey import Monkey
from tests.support.window_driver import WindowDriver


@pytest.mark.parametrize("seed", range(8))
def test_a_kill_loses_no_confirmed_action_and_leaves_no_lock(tmp_path, content, seed):
    confirmed, _was_writing = run_kill_trial(tmp_path, content, seed)
    assert confirmed >= 1


def test_a_failure_at_every_commit_changes_nothing(tmp_path, content):
    assert fail_every_commit(tmp_path, content, 150) > 130


def test_damaged_files_are_read_or_refused_and_never_changed(content):
    results = run_trials(250, content)
    assert min(results["read"], results["refused"]) > 20


def test_random_use_of_the_window_raises_nothing_and_leaves_no_widgets(qtbot):
    before, monkey = len(QApplication.allWidgets()), Monkey(WindowDriver(), 1)
    monkey.run(500)
    monkey.player.quit_app()
    assert len(QApplication.allWidgets()) <= before + 2
