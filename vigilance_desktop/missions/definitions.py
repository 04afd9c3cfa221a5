"""Generators, the starter list and hints. They are loaded on first use."""

from functools import cache
from typing import Literal

from vigilance_desktop.model.base import FrozenModel
from vigilance_desktop.model.case_file import DossierKind
from vigilance_desktop.packs.translation import read_built_in
from vigilance_desktop.paths import get_resource_path


class GeneratorPart(FrozenModel):
    label: str
    kind: Literal["text", "rank", "stats", "assets"] = "text"
    text: str = ""
    face_down: bool = False


class Generator(FrozenModel):
    name: str
    dossier: DossierKind = "person"
    parts: dict[str, GeneratorPart]


class MemoForm(FrozenModel):
    to: str
    orders: tuple[str, ...]


class Hint(FrozenModel):
    text: str
    move: str | None = None
    opens: Literal["mission", "augury"] | None = None


class Generators(FrozenModel):
    generators: dict[str, Generator]
    memo: MemoForm


class Tutorial(FrozenModel):
    """`starters` holds the missions on the start screen. The first has the hints."""

    starters: tuple[str, str]
    short_list: tuple[str, ...]
    hints: dict[str, Hint]


@cache
def load_generators() -> Generators:
    return Generators.model_validate(read_built_in(get_resource_path("content", "missions", "generators.toml")))


@cache
def load_tutorial() -> Tutorial:
    return Tutorial.model_validate(read_built_in(get_resource_path("content", "missions", "hints.toml")))
