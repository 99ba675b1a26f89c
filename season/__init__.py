"""Grand Line: schedule a season, replay its history and query its standings.

The names here are the whole public API. Each is imported on first use, so `import season` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from domain.battle.actions import Action as Action
    from domain.battle.actions import Attack as Attack
    from domain.battle.actions import Besiege as Besiege
    from domain.battle.actions import Enter as Enter
    from domain.battle.actions import March as March
    from domain.battle.actions import Revive as Revive
    from domain.battle.actions import SetTeam as SetTeam
    from domain.battle.actions import SpeedUp as SpeedUp
    from domain.battle.hexmap import HexMap as HexMap
    from domain.battle.resolver import Fight as Fight
    from domain.battle.resolver import Fighter as Fighter
    from domain.battle.resolver import FightOutcome as FightOutcome
    from domain.errors import BadInput as BadInput
    from domain.errors import NotFound as NotFound
    from domain.errors import Problem as Problem
    from domain.errors import Refusal as Refusal
    from domain.league.rulebook import Rulebook as Rulebook
    from domain.runs.combat import Battle as Battle
    from domain.runs.combat import BattleResult as BattleResult
    from domain.runs.combat import CombatSide as CombatSide
    from domain.runs.fog import MapView as MapView
    from domain.runs.generator import Recipe as Recipe
    from domain.runs.maps import NodeMap as NodeMap
    from domain.runs.view import OpenMove as OpenMove
    from domain.runs.view import RunView as RunView
    from season.api.battles import Battles as Battles
    from season.api.demo import demo as demo
    from season.api.league import League as League
    from season.api.league import create as create
    from season.api.league import import_log as import_log
    from season.api.league import open as open
    from season.api.runs import Runs as Runs
    from season.battles.answers import Acted as Acted
    from season.battles.answers import BattleEvent as BattleEvent
    from season.battles.answers import Refused as Refused
    from season.battles.maps import read_battle_map as read_battle_map
    from season.battles.views import BattleState as BattleState
    from season.battles.views import BuildingState as BuildingState
    from season.battles.views import ClubState as ClubState
    from season.battles.views import MarchState as MarchState
    from season.battles.views import PlayerState as PlayerState
    from season.engine.answers import Advance as Advance
    from season.engine.answers import Done as Done
    from season.engine.answers import Health as Health
    from season.engine.answers import Outcome as Outcome
    from season.engine.answers import Waiting as Waiting
    from season.engine.store.errors import StorageFailure as StorageFailure
    from season.files.rulebook import built_in_rulebooks as built_in_rulebooks
    from season.files.rulebook import load_rulebook as load_rulebook
    from season.files.rulebook import rulebook_text as rulebook_text
    from season.files.source import ReadOptions as ReadOptions
    from season.files.source import Upload as Upload
    from season.league.answers import AlreadyPublished as AlreadyPublished
    from season.league.answers import Change as Change
    from season.league.answers import Correction as Correction
    from season.league.inputs import AdjustmentInput as AdjustmentInput
    from season.league.inputs import ClubInput as ClubInput
    from season.league.inputs import FigureInput as FigureInput
    from season.league.inputs import MatchInput as MatchInput
    from season.league.inputs import MemberInput as MemberInput
    from season.league.inputs import PlacingInput as PlacingInput
    from season.league.inputs import ResultInput as ResultInput
    from season.league.rows import About as About
    from season.league.rows import BracketRow as BracketRow
    from season.league.rows import ClubRow as ClubRow
    from season.league.rows import FixtureRow as FixtureRow
    from season.league.rows import HistoryRow as HistoryRow
    from season.league.rows import IslandRow as IslandRow
    from season.league.rows import MemberRow as MemberRow
    from season.league.rows import MoveRow as MoveRow
    from season.league.rows import Ranking as Ranking
    from season.league.rows import ResultRow as ResultRow
    from season.league.rows import RewardRow as RewardRow
    from season.league.rows import RoundRow as RoundRow
    from season.league.rows import SeasonRow as SeasonRow
    from season.league.rows import SheetRow as SheetRow
    from season.league.rows import Standing as Standing
    from season.league.rows import Status as Status
    from season.odds.balance.api import balance as balance
    from season.odds.balance.rows import Balance as Balance
    from season.odds.balance.rows import IslandBalance as IslandBalance
    from season.odds.picture import draw_odds as draw_odds
    from season.odds.rows import Odds as Odds
    from season.operations.scheduler import Scheduler as Scheduler
    from season.reach.api import reach as reach
    from season.reach.report import ReachReport as ReachReport
    from season.runs.answers import RunEventRow as RunEventRow
    from season.runs.answers import RunRow as RunRow
    from season.runs.answers import RunStanding as RunStanding
    from season.runs.answers import StageRow as StageRow
    from season.runs.maps import MapCheck as MapCheck
    from season.runs.maps import NodeRow as NodeRow
    from season.runs.maps import PackRow as PackRow
    from season.runs.maps import check_map as check_map
    from season.runs.maps import check_pack as check_pack
    from season.runs.maps import draw_map as draw_map
    from season.runs.maps import generate_map as generate_map

_NAMES = {
    "domain.battle.actions": "Action Attack Besiege Enter March Revive SetTeam SpeedUp",
    "domain.battle.hexmap": "HexMap",
    "domain.battle.resolver": "Fight Fighter FightOutcome",
    "season.battles.answers": "Acted BattleEvent Refused",
    "season.api.battles": "Battles",
    "season.battles.maps": "read_battle_map",
    "season.battles.views": "BattleState BuildingState ClubState MarchState PlayerState",
    "domain.errors": "BadInput NotFound Problem Refusal",
    "domain.league.rulebook": "Rulebook",
    "season.odds.balance.api": "balance",
    "season.odds.balance.rows": "Balance IslandBalance",
    "season.odds.picture": "draw_odds",
    "season.odds.rows": "Odds",
    "season.reach.api": "reach",
    "season.reach.report": "ReachReport",
    "season.engine.answers": "Advance Done Health Outcome Waiting",
    "season.league.answers": "AlreadyPublished Change Correction",
    "season.api.league": "League create import_log open",
    "season.files.rulebook": "built_in_rulebooks load_rulebook rulebook_text",
    "season.files.source": "ReadOptions Upload",
    "season.league.inputs": "AdjustmentInput ClubInput FigureInput MatchInput MemberInput PlacingInput ResultInput",
    "season.operations.scheduler": "Scheduler",
    "season.league.rows": "About BracketRow ClubRow FixtureRow HistoryRow IslandRow MemberRow MoveRow Ranking "
    "ResultRow RewardRow RoundRow SeasonRow SheetRow Standing Status",
    "domain.runs.combat": "Battle BattleResult CombatSide",
    "domain.runs.fog": "MapView",
    "domain.runs.generator": "Recipe",
    "domain.runs.maps": "NodeMap",
    "domain.runs.view": "OpenMove RunView",
    "season.runs.answers": "RunEventRow RunRow RunStanding StageRow",
    "season.api.runs": "Runs",
    "season.runs.maps": "MapCheck NodeRow PackRow check_map check_pack draw_map generate_map",
    "season.api.demo": "demo",
    "season.engine.store.errors": "StorageFailure",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'season' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
