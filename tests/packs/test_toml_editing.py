import pytest
import rtoml

from tests.support.missions import create_mission_data
from vigilance_desktop.model.content import Table
from vigilance_desktop.model.mission import Mission
from vigilance_desktop.packs.installed import save_pack
from vigilance_desktop.packs.schema import Pack, parse_pack, read_pack, serialize_pack
from vigilance_desktop.packs.toml_editing import update_pack_text

PACK = """\
[pack]
name = "Mine #1"  # trailing

[tables.weather]  # after a header
name = "Weather"
rows = [
  "Fog",  # inside an array
  "Rain",
]

[assets.forger]
name = "Forger"
kind = "path"
text = "Ink."  # beside an edited value
abilities = [{ text = "Papers." }]  # after an inline table
"""


def replace_table(pack, key, rows):
    return pack.copy_with(tables=pack.tables | {key: Table.model_validate({"name": key.title(), "rows": rows})})


def edit_asset(pack):
    asset = pack.assets["forger"]
    return pack.copy_with(assets={"forger": asset.copy_with(text="Toner.", abilities=asset.abilities * 2)})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda pack: replace_table(pack, "weather", ["Fog", "Sleet", "Rain"]),
        lambda pack: replace_table(pack, "hats", ["Fez"]),
        edit_asset,
    ],
)
def test_comments_stay_on_their_lines_when_a_pack_is_edited(tmp_path, edit, newline):
    (path := tmp_path / "mine.toml").write_text(PACK, "utf-8", newline=newline)
    save_pack(path, expected := edit(read_pack(path)))
    assert read_pack(path) == expected
    text = path.read_text("utf-8")
    assert all(line in text for line in ('"Mine #1"  # trailing', "]  # after a header", '"Fog",  # inside an array'))
    assert all(comment in text for comment in ('."  # beside an edited value', "]  # after an inline table"))
    assert path.with_suffix(".toml.bak").read_text("utf-8") == PACK


def test_the_comments_of_a_deleted_entry_move_to_the_end(tmp_path):
    (path := tmp_path / "mine.toml").write_text(PACK, "utf-8")
    save_pack(path, expected := read_pack(path).copy_with(tables={}))
    assert read_pack(path) == expected
    assert path.read_text("utf-8").endswith("# after a header\n# inside an array\n")


def test_reordered_leads_are_saved_in_a_pack_with_comments():
    old = Pack(missions={"m": Mission.model_validate(create_mission_data())})
    leads = dict(reversed(old.missions["m"].leads.items()))
    new = Pack(missions={"m": old.missions["m"].copy_with(leads=leads)})
    text = update_pack_text("# Mine\n" + serialize_pack(old), old, new)
    assert ("# Mine" in text, list(parse_pack(rtoml.loads(text)).missions["m"].leads)) == (True, list(leads))
