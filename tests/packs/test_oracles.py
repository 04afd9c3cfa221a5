import json
import re

import pytest

from tests.support.factories import create_session, get_reports
from vigilance_desktop.cli.main import main
from vigilance_desktop.missions.definitions import load_generators, load_tutorial
from vigilance_desktop.missions.generators import ContentGenerator, to_agent
from vigilance_desktop.model.constants import RANKS
from vigilance_desktop.model.redaction import apply_redactions, count_redactions, reveal_redaction
from vigilance_desktop.model.reports import Report
from vigilance_desktop.packs.built_in import load_built_in_mission
from vigilance_desktop.rules.recruiting import count_picks, find_recruiting_violations
from vigilance_desktop.session.commands import GenerateMission
from vigilance_desktop.session.dice import RandomDice
from vigilance_desktop.session.starter_campaign import create_starter_campaign
from vigilance_desktop.storage import catalog
from vigilance_desktop.storage.campaign import Campaign

GENERATORS, TUTORIAL = load_generators(), load_tutorial()


def test_check_prints_tables_that_cover_their_dice(capsys):
    assert main(["check", "--json"]) == 0
    parsed_output = json.loads(capsys.readouterr().out)
    assert (parsed_output["warnings"], len(parsed_output["assets"])) == ([], 24)
    for table in parsed_output["tables"]:
        count, sides = map(int, table["dice"].split("d"))
        covered = [face for row in table["rows"] for face in range(row["min"], row["max"] + 1)]
        assert covered == list(range(count, count * sides + 1)), table["id"]
    written = {row["text"] for table in parsed_output["tables"] for row in table["rows"] if "{" not in row["text"]}
    assert len(parsed_output["tables"]) >= 40
    assert len(written) >= 2500


def test_every_reference_resolves(content):
    inventor = ContentGenerator(content, RandomDice(1))
    texts = [row.text for table in content.tables.values() for row in table.rows]
    texts += [part.text for generator in GENERATORS.generators.values() for part in generator.parts.values()]
    texts += [text.replace("{contact}", "") for text in GENERATORS.memo.orders]
    assert [text for text in texts if re.search("[{}]", inventor.expand_template(text))] == []
    assert {*TUTORIAL.short_list, *(hint.move for hint in TUTORIAL.hints.values() if hint.move)} <= content.moves.keys()


def test_bare_memos_are_whole_and_none_comes_twice_until_all_have(content):
    session = create_session(content)
    session.dice = RandomDice(2)
    for _memo in range(40):
        mystery_id, contact_id = session.execute_command(GenerateMission(agent="a1")).created_ids
        memo, contact = get_reports(session)[-2], session.game.dossiers[contact_id]
        _threat, orders, stakes = memo.text.split("\n\n")
        assert 3 <= count_redactions(memo) <= 5
        assert not re.search(
            r"[{}\[\]]|\.\.|  | [.,]", apply_redactions(memo).text + session.game.tracks[mystery_id].name
        )
        assert contact.name in orders and contact.details["0"].value in orders
        assert "eport to " in orders and stakes.endswith((".", '"'))
    assert (len({track.name for track in session.game.tracks.values()}), session.game.cases) == (40, {})


def test_a_generator_repeats_no_row_until_its_table_is_used_up(content):
    expected, used_rows, texts = sorted(row.text for row in content.get_table("person-secret").rows), "", []
    for seed in range(2 * len(expected)):
        generator = ContentGenerator(content, RandomDice(seed), used_rows=used_rows)
        texts.append(generator.expand_template("{person-secret}"))
        used_rows = generator.serialize_used_rows()
    assert sorted(texts[: len(expected)]) == sorted(texts[len(expected) :]) == expected


def test_generated_agents_are_legal(content):
    inventor = ContentGenerator(content, RandomDice(3))
    for _agent in range(100):
        agent, mysteries = to_agent(content, inventor.generate_values(GENERATORS.generators["agent"], {}))
        assert (
            find_recruiting_violations(content, agent, mysteries),
            count_picks(content, agent),
            len(agent.bonds),
        ) == ([], 3, 2)


def test_there_are_20_foes_across_the_ranks(content):
    assert sorted(foe.rank for foe in content.foes.values()) == sorted(RANKS * 4)


@pytest.mark.parametrize("key", TUTORIAL.starters)
def test_a_starter_mission_is_complete_and_its_agents_legal(content, key):
    mission, campaign = load_built_in_mission(key), Campaign.open_read_only(create_starter_campaign(key, content, {}))
    game, memos = campaign.load_game(), list(campaign.journal.iterate_topic("#memo"))
    campaign.close()
    assert ([case.mission_id for case in game.cases.values()], len(game.agents)) == ([key], 2)
    assert [campaign_summary.title for campaign_summary in catalog.list_campaigns()] == [mission.name]
    assert count_redactions(memos[0].report) >= 4
    for agent in game.list_agents():
        assert (find_recruiting_violations(content, agent, ()), count_picks(content, agent)) == ([], 3)


def test_redactions_lift_one_at_a_time_in_reading_order():
    memo = Report(kind="memo", title="The [[Graz]] file", text="Ask [[Roth]] about [[the\nowls]].")
    partly_revealed_memo = reveal_redaction(memo, 1)
    assert (apply_redactions(partly_revealed_memo).title, apply_redactions(partly_revealed_memo).text) == (
        "The ██████ file",
        "Ask Roth about █████████.",
    )
    assert apply_redactions(reveal_redaction(partly_revealed_memo, 1)).text == "Ask Roth about the\nowls."
