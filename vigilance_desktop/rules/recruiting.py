"""The rules for making a new agent. House rules may break any of them."""

from collections.abc import Mapping, Sequence

from vigilance_desktop.i18n import _
from vigilance_desktop.model.constants import STATS, Rank, Stat
from vigilance_desktop.model.content import Asset, Content
from vigilance_desktop.model.game import Agent, HeldAsset, Track
from vigilance_desktop.model.mission import ReadyMadeAgent

STARTING_STATS = (3, 2, 2, 1, 1)
STARTING_PICKS = 3
MAX_STARTING_BONDS = 3
PERSONAL_RANKS: tuple[Rank, ...] = ("extreme", "epic")


def create_starting_cards(content: Content, abilities: Sequence[str], companion_name: str = "") -> dict[str, HeldAsset]:
    cards = {}
    for asset_id, number, _ability in map(content.get_ability, abilities):
        is_named = companion_name and content.assets[asset_id].kind == "companion"
        cards[asset_id] = HeldAsset(marked=(number,), values={"name": companion_name} if is_named else {})
    return cards


def create_ready_made_agent(content: Content, agent: ReadyMadeAgent) -> Agent:
    fields = agent.model_dump(exclude={"abilities", "companion", "mystery"})
    return Agent(**fields, cards=create_starting_cards(content, agent.abilities, agent.companion))


def assign_starting_stat(stats: Mapping[Stat, int], stat: Stat, value: int) -> dict[Stat, int]:
    """Return `stats` with `stat` set to `value`, by a swap with a stat that has it. Any other value is ignored."""
    if value not in STARTING_STATS:
        return dict(stats)
    swapped_stat = next((other for other in STATS if stats[other] == value), stat)
    return {**stats, swapped_stat: stats[stat], stat: value}


def get_starting_abilities(asset: Asset) -> range:
    """Return the numbers of the abilities that a new agent may choose from."""
    return range(1, len(asset.abilities) + 1 if asset.kind == "companion" else 2)


def create_personal_mystery(question: str, rank: Rank = "extreme") -> tuple[Track, ...]:
    return (Track(id="", kind="mystery", name=question.strip(), rank=rank),) if question.strip() else ()


def count_picks(content: Content, agent: Agent) -> int:
    return sum(content.assets[key].picks + len(card.marked) - 1 for key, card in agent.cards.items())


def find_recruiting_violations(content: Content, agent: Agent, mysteries: tuple[Track, ...]) -> list[str]:
    violations = []
    if sorted((getattr(agent, stat) for stat in STATS), reverse=True) != list(STARTING_STATS):
        violations.append(_("Stats are 3, 2, 2, 1 and 1, in any order."))
    if count_picks(content, agent) > STARTING_PICKS:
        violations.append(_("An agent starts with three assets."))
    for key, card in agent.cards.items():
        asset = content.assets[key]
        if len(card.marked) != 1 or card.marked[0] not in get_starting_abilities(asset):
            violations.append(
                _("{asset} starts with one ability; for a path or talent, the first.").format(asset=asset.name)
            )
    if len(agent.bonds) > MAX_STARTING_BONDS:
        violations.append(_("An agent starts with up to three bonds."))
    if any(mystery.rank not in PERSONAL_RANKS for mystery in mysteries):
        violations.append(_("The personal mystery is extreme or epic."))
    return violations
