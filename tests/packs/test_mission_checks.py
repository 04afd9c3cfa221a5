"""`vigilance check` proves the built-in missions fair, warns of each breach, and refuses a broken mission."""

import json
import re
from collections import Counter

import pytest
import tomli_w

from tests.support.missions import create_lead, create_mission_data
from vigilance_desktop.cli import check
from vigilance_desktop.cli.main import main
from vigilance_desktop.model.redaction import split_redactions
from vigilance_desktop.model.text_fields import get_value
from vigilance_desktop.packs.built_in import list_built_in_mission_files, load_built_in_mission

MISSION_IDS = list(list_built_in_mission_files())


def set_path(data, path, value):
    """Set the value at the dotted `path`, or delete it if `value` is None."""
    *parent_keys, last_key = (int(key) if key.isdecimal() else key for key in path.split("."))
    for key in parent_keys:
        data = data[key]
    if value is None:
        del data[last_key]
    else:
        data[last_key] = value


def write_pack(directory, changes):
    data = create_mission_data()
    for path, value in changes.items():
        set_path(data, path, value)
    (path := directory / "pack.toml").write_text(tomli_w.dumps({"missions": {"m": data}}), "utf-8")
    return path


def get_warnings(directory, capsys, changes):
    assert main(["check", str(write_pack(directory, changes)), "--json"]) == 0
    return [warning.removeprefix("missions.m.") for warning in json.loads(capsys.readouterr().out)["warnings"]]


BREACHES = {
    "fair": ({}, []),
    "a stage in quotes": ({"leads.2x.stage": "2"}, []),
    "too few people": ({"people.dan": None}, ["people: this rank needs at least 4, not 3"]),
    "too few places": ({"places.roof": None}, ["places: this rank needs at least 3, not 2"]),
    "too few leads": ({"leads.1y": None}, ["leads: this rank needs at least 2 at stage 1, not 1"]),
    "wrong step count": ({"opposition.steps.3": None}, ["opposition.steps: this rank needs 4, not 3"]),
    "rule 1: shared culprit": (
        {"truths.b.culprit": "ann"},
        [f"truths.{key}.culprit: each truth needs a culprit of its own (rule 1)" for key in "ab"],
    ),
    "rule 1: no finding": (
        {"leads.1x.findings.0": None},
        ["leads.1x: it has 0 findings under “a”, and needs exactly one (rule 1)"],
    ),
    "rule 1: two findings": (
        {"leads.1x.findings.0.truths": ["a", "b"]},
        ["leads.1x: it has 2 findings under “b”, and needs exactly one (rule 1)"],
    ),
    "rule 1: excludes its own truth": (
        {"leads.3x.findings.0.excludes": ["a", "b", "c"]},
        ["leads.3x: its finding under “a” excludes that same truth (rule 1)"],
    ),
    "rule 2: stage 1 excludes": (
        {"leads.1x.findings.0.excludes": ["b"]},
        ["leads.1x: under “a”, a stage 1 finding must exclude nothing (rule 2)"],
    ),
    "rule 2: exactly half of stage 2 excludes": ({"leads.2x.findings.0.excludes": []}, []),
    "rule 2: too little of stage 2 excludes": (
        {"leads.2x.findings.0.excludes": [], "leads.2y.findings.0.excludes": []},
        ["truths.a: fewer than half of its stage 2 findings exclude something (rule 2)"],
    ),
    "rule 2: stage 2 decides": (
        {"leads.2x.findings.0.excludes": ["b", "c"]},
        ["leads.2x: under “a”, this stage 2 finding alone leaves only one truth (rule 2)"],
    ),
    "rule 3: a pair leaves two truths": (
        {"leads.2y.findings.0.excludes": ["c"], "leads.3y.findings.0.excludes": ["c"]},
        ["truths.a: leads “2y” and “3y” together do not exclude “b” (rule 3)"],
    ),
    "rule 4: one excluding lead": (
        {"leads.3y": None},
        [
            "leads: this rank needs at least 2 at stage 3, not 1",
            *(f"truths.{key}: fewer than two leads exclude “{other}” (rule 4)" for key, other in ("ac", "ba", "cb")),
        ],
    ),
}


@pytest.mark.parametrize(("changes", "expected"), BREACHES.values(), ids=BREACHES)
def test_each_breach_gives_its_own_warning(tmp_path, capsys, changes, expected):
    assert get_warnings(tmp_path, capsys, changes) == expected


def test_a_larger_rank_needs_more_truths(tmp_path, capsys):
    assert "truths: this rank needs at least 4, not 3" in get_warnings(tmp_path, capsys, {"rank": "epic"})


def test_an_unfair_built_in_mission_fails_the_check(tmp_path, capsys, monkeypatch):
    path = write_pack(tmp_path, {"leads.1x": create_lead("1x", 2) | {"stage": 1}})
    monkeypatch.setattr(check, "list_built_in_mission_files", lambda: {"m": path})
    assert main(["check"]) != 0
    assert f"{path}: missions.m.leads.1x: under “a”, a stage 1 finding must exclude nothing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "value", "expected_key"),
    [
        ("truths.a.culprit", "eve", "truths.a.culprit"),
        ("leads.1x.place", "moon", "leads.1x.place"),
        ("leads.1x.person", "eve", "leads.1x.person"),
        ("leads.1x.stage", 4, "leads.1x.stage"),
        ("leads.1x.findings.0.truths", ["z"], "leads.1x.findings.0.truths"),
        ("leads.2x.findings.1.excludes", ["z"], "leads.2x.findings.1.excludes"),
        ("leads.2x.findings.1.meanings", {"z": "?"}, "leads.2x.findings.1.meanings"),
        ("opposition.steps.0.foe", "cat", "opposition.steps.0.foe"),
        ("people.ann.picture", "face", "people.ann.picture"),
        ("people.ann.name", " ", "people.ann.name"),
        ("people.ann.secrets", "A typing error", "people.ann.secrets"),
        ("map", "town", "map"),
        ("pictures", {"town": "<svg/>"}, "pictures.town"),
        ("memo.date", "April 1956", "memo.date"),
        ("truths", {}, "truths"),
        ("mystery", None, "mystery"),
        ("agents", [{"name": "A", "wits": 12}], "agents.0.wits"),
        ("agents", [{"name": "A", "abilities": ["owl/9"]}], "agents.0.abilities"),
    ],
)
def test_a_broken_mission_is_refused_with_its_file_and_key(tmp_path, capsys, path, value, expected_key):
    file = write_pack(tmp_path, {path: value})
    assert main(["check", str(file)]) != 0
    assert f"{file}: missions.m.{expected_key}:" in capsys.readouterr().err


def test_all_built_in_missions_are_fair(capsys):
    assert main(["check"]) == 0
    assert "Missions: 43, with 138 truths. Fair: 43." in capsys.readouterr().out


@pytest.mark.parametrize("mission_id", MISSION_IDS)
def test_a_built_in_mission_has_every_text(mission_id):
    mission = load_built_in_mission(mission_id)
    paths = [("city",), ("pitch",), ("opening",), ("memo", "subject"), ("memo", "note"), ("opposition", "name")]
    paths += [("people", key, field) for key in mission.people for field in ("text", "secret")]
    paths += [("places", key, "text") for key in mission.places]
    truth_fields = ("text", "caught", "escaped", "comeback", "loose_end")
    paths += [("truths", key, field) for key in mission.truths for field in truth_fields]
    assert [path for path in paths if not get_value(mission, path)] == []
    for truth_id in mission.truths:
        findings = [lead.get_finding(truth_id) for lead in mission.leads.values()]
        assert all(finding.text and finding.get_meaning(truth_id) for finding in findings)
        assert len({finding.name for finding in findings}) == len(findings)
    assert any(step.foe for step in mission.opposition.steps)
    assert sum(kind == "hidden" for kind, _text in split_redactions(mission.memo.body)) >= 3
    assert not re.search(r"\[\[|[{}]", "".join(finding.text for finding in findings) + mission.opening + mission.pitch)


def test_no_name_is_shared_by_two_built_in_missions():
    """What comes back from an earlier case is identified by its name."""
    missions = [load_built_in_mission(key) for key in MISSION_IDS]
    names = Counter(
        entry.name for mission in missions for entry in (mission, *mission.people.values(), *mission.foes.values())
    )
    assert [name for name, count in names.items() if count > 1] == []
