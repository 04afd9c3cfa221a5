"""The cost and the purchase of abilities."""

from vigilance_desktop.i18n import _
from vigilance_desktop.model.content import Content
from vigilance_desktop.model.effects import CardEffect, SimpleEffect
from vigilance_desktop.model.game import Agent
from vigilance_desktop.model.move_state import Source, Task
from vigilance_desktop.rules.context import CommandContext, create_tasks
from vigilance_desktop.rules.mechanics.abilities import iterate_usable_abilities
from vigilance_desktop.rules.mechanics.asset_cards import get_card_value, get_control_choices, mark_ability
from vigilance_desktop.rules.mechanics.mysteries import add_experience

UPGRADE_COST = 2


def get_ability_cost(content: Content, agent: Agent, ability_id: str) -> int:
    asset_id, _number, _ability = content.get_ability(ability_id)
    cost = UPGRADE_COST if asset_id in agent.cards else content.assets[asset_id].cost
    for held, number in iterate_usable_abilities(content, agent):
        discount = content.assets[held].abilities[number - 1].discount
        if discount and get_card_value(content, agent, held, "subject") == asset_id:
            cost -= discount
    return max(0, cost)


def find_purchase_error(content: Content, agent: Agent, ability_id: str) -> str:
    """Return why `agent` cannot buy `ability_id`, or "" if they can."""
    asset_id, number, ability = content.get_ability(ability_id)
    asset, cost = content.assets[asset_id], get_ability_cost(content, agent, ability_id)
    if agent.has_ability(asset_id, number):
        return _("That ability is already marked.")
    if asset_id not in agent.cards and asset.kind != "companion" and number != 1:
        return _("{asset} starts with its first ability.").format(asset=asset.name)
    if ability.needs and not agent.has_ability(asset_id, ability.needs):
        return _("That needs ability {number} of {asset} first.").format(number=ability.needs, asset=asset.name)
    if cost > agent.xp:
        return _("That costs {cost} experience, and {agent} has {xp}.").format(
            cost=cost, agent=agent.label, xp=agent.xp
        )
    return ""


def list_affordable_abilities(content: Content, agent: Agent, asset_id: str) -> list[int]:
    """Return the numbers of the abilities of `asset_id` that `agent` can buy."""
    numbers = range(1, len(content.assets[asset_id].abilities) + 1)
    return [number for number in numbers if not find_purchase_error(content, agent, f"{asset_id}/{number}")]


def buy_ability(context: CommandContext, task: Task, effect: SimpleEffect) -> None:
    agent, ability_id = context.get_agent(task.agent), context.frame.setup.target or ""
    asset_id, number, _ability = context.content.get_ability(ability_id)
    paid = min(agent.xp, get_ability_cost(context.content, agent, ability_id))
    add_experience(context, agent.id, -paid)
    context.update_agent(agent.id, xp_spent=agent.xp_spent + paid)
    mark_ability(context, agent.id, asset_id, number)
    is_new_companion = asset_id not in agent.cards and context.content.assets[asset_id].kind == "companion"
    questions = [
        CardEffect(do="card-ask", key=key)
        for key, control in context.content.assets[asset_id].controls.items()
        if (control.ability == number and get_control_choices(context.content, control))
        or (is_new_companion and key == "name")
    ]
    context.push_tasks(*create_tasks(questions, agent.id, Source(holder=agent.id, asset=asset_id)))
