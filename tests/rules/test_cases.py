"""Plays every case in cases/, and checks that each move and ability has one."""

import tomllib
from pathlib import Path

import pytest

from vigilance_desktop.cli.replay.command import play_case

CASES = {
    f"{path.stem}: {case['id']}": case
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
}
SUCCESSFUL_CASES = [case for case in CASES.values() if not case["expect"].get("error")]


def select_expected_keys(expected, actual):
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: select_expected_keys(value, actual.get(key)) for key, value in expected.items()}
    return actual


@pytest.mark.parametrize("name", CASES)
def test_case(name, content):
    expect, result = CASES[name]["expect"], play_case(CASES[name], content)
    if expect.get("error"):
        assert result["error"]
        assert expect.get("says", "") in result["error"]
    else:
        assert result["error"] is None
        assert select_expected_keys(expect, result) == expect


def test_every_move_has_a_case_for_each_outcome(content):
    covered = set()
    for case in SUCCESSFUL_CASES:
        covered |= {(step.get("move"), None) for step in case["steps"]}
        outcomes = case["expect"].get("outcomes", [])
        if outcomes:
            covered.add((case["steps"][0].get("move"), outcomes[0]))
        if len(outcomes) == len(case["steps"]):
            covered |= {(step.get("move"), outcome) for step, outcome in zip(case["steps"], outcomes, strict=True)}
    listed = {key: move for key, move in content.moves.items() if move.group != "unlisted"}
    expected = {(key, outcome) for key, move in listed.items() for outcome in move.results or [None]}
    assert expected - covered == set()


def test_every_ability_has_a_case_that_fails_without_it(content):
    def get_required_abilities(case, ability):
        agents = [{**a, "abilities": [x for x in a.get("abilities", []) if x != ability]} for a in case["agents"]]
        result = play_case({**case, "agents": agents}, content)
        expect = case["expect"]
        for agent in expect.get("agents", {}).values():
            if ability in agent.get("abilities", []):
                result["agents"]["A"]["abilities"] = sorted([*result["agents"]["A"]["abilities"], ability])
        return result["error"] or select_expected_keys(expect, result) != expect

    abilities = [
        f"{key}/{number + 1}" for key, asset in content.assets.items() for number in range(len(asset.abilities))
    ]
    assert len(abilities) == 68
    without = [
        ability
        for ability in abilities
        if not any(
            get_required_abilities(case, ability) for case in SUCCESSFUL_CASES if case["id"].startswith(f"{ability} ")
        )
    ]
    assert without == []
