"""Commands that edit asset cards or run their actions."""

from typing import Literal

from vigilance_desktop.commands.base import Edit, report_manual_edit
from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.content import CardValue
from vigilance_desktop.model.game import Agent
from vigilance_desktop.model.move_state import Frame, Source
from vigilance_desktop.rules import interpreter
from vigilance_desktop.rules.context import CommandContext, create_tasks
from vigilance_desktop.rules.mechanics.abilities import iterate_usable_abilities
from vigilance_desktop.rules.mechanics.asset_cards import format_card_title, mark_ability, put_card, set_card_value

CARD_ACTION = "card-action"


def _get_holder(context: CommandContext, agent_id: str, asset_id: str) -> Agent:
    agent = context.get_agent(agent_id)
    if asset_id not in agent.cards:
        raise CommandRejectedError(_("{agent} does not hold that asset.").format(agent=agent.label))
    return agent


class MarkAbility(Edit):
    """Marking an ability of an asset that is not held adds its card."""

    type: Literal["mark-ability"] = "mark-ability"
    agent: str
    ability: str
    marked: bool = True

    def apply(self, context: CommandContext) -> str:
        asset_id, number, _ability = context.content.get_ability(self.ability)
        agent = context.get_agent(self.agent)
        mark_ability(context, agent.id, asset_id, number, marked=self.marked)
        name = _("Mark Ability") if self.marked else _("Clear Ability")
        return report_manual_edit(context, name if asset_id in agent.cards else _("Add Asset"), agent.label)


class RemoveAsset(Edit):
    type: Literal["remove-asset"] = "remove-asset"
    agent: str
    asset: str

    def apply(self, context: CommandContext) -> str:
        agent = _get_holder(context, self.agent, self.asset)
        context.add_report_line(
            _("Removed: {asset}").format(asset=format_card_title(context.content, agent, self.asset))
        )
        put_card(context, agent.id, self.asset, None)
        return report_manual_edit(context, _("Remove Asset"), agent.label)


class SetCardValue(Edit):
    type: Literal["set-card-value"] = "set-card-value"
    agent: str
    asset: str
    key: str
    value: CardValue

    def apply(self, context: CommandContext) -> str:
        agent = _get_holder(context, self.agent, self.asset)
        set_card_value(context, agent.id, self.asset, self.key, self.value)
        label = context.content.assets[self.asset].controls[self.key].label
        return report_manual_edit(context, _("Set {value}").format(value=label), agent.label)


class ActivateAbility(Edit):
    type: Literal["activate-ability"] = "activate-ability"
    agent: str
    ability: str

    def apply(self, context: CommandContext) -> str:
        asset_id, number, ability = context.content.get_ability(self.ability)
        agent = context.get_agent(self.agent)
        if agent.fate != "active":
            raise CommandRejectedError(_("{agent} is no longer an active agent.").format(agent=agent.label))
        if ability.action is None or (asset_id, number) not in iterate_usable_abilities(context.content, agent):
            raise CommandRejectedError(
                _("{agent} has no such action: {id}.").format(agent=agent.label, id=self.ability)
            )
        tasks = create_tasks(ability.action.effects, agent.id, Source(holder=agent.id, asset=asset_id))
        subject = context.content.assets[asset_id].name
        context.push_frame(Frame(move=CARD_ACTION, agent=agent.id, subject=subject, todo=tuple(tasks)))
        if interpreter.run_tasks(context):
            raise CommandRejectedError(_("A card's action cannot ask a question or make a move."))
        context.reports = [report.copy_with(title=ability.action.label) for report in context.reports]
        return ability.action.label
