"""The view model, without a window."""

from tests.support.factories import create_session
from vigilance_desktop.commands.agents import SetMeter
from vigilance_desktop.commands.case_file import AddEntity
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.ui.binding.view_model import CampaignViewModel


def test_two_view_models_follow_one_session_each_with_its_own_viewer(qtbot, content):
    session = create_session(content)
    game_master, player = CampaignViewModel(session), CampaignViewModel(session)
    game_master.set_secrets_shown(True)
    with qtbot.waitSignals([game_master.changed, player.changed]):
        game_master.send_command(AddEntity(item=Dossier(kind="person", name="Mole", secret=True)))
    assert (game_master.names, player.names) == ({"d2": "Mole", "a1": "A"}, {"a1": "A"})
    with qtbot.waitSignals([game_master.entities_changed, player.entities_changed]):
        player.send_command(SetMeter(agent="a1", meter="health", value=2))
    assert (game_master.agent.health, player.agent.health) == (2, 2)
    player.close()
    with qtbot.assertNotEmitted(player.changed):
        game_master.send_command(SetMeter(agent="a1", meter="health", value=3))
