"""Grand Line: schedule a season, replay its history and query its standings.

The names here are the whole public API. Each is imported on first use, so `import season` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from domain.errors import BadInput as BadInput
    from domain.errors import NotFound as NotFound
    from domain.errors import Problem as Problem
    from domain.errors import Refusal as Refusal
    from domain.league.rulebook import Rulebook as Rulebook
    from season.analysis.reach.api import reach as reach
    from season.analysis.reach.report import ReachReport as ReachReport
    from season.answers import Advance as Advance
    from season.answers import AlreadyPublished as AlreadyPublished
    from season.answers import Change as Change
    from season.answers import Correction as Correction
    from season.answers import Done as Done
    from season.answers import Health as Health
    from season.answers import Outcome as Outcome
    from season.answers import Waiting as Waiting
    from season.api.league import League as League
    from season.api.league import create as create
    from season.api.league import open as open
    from season.files.rulebook import built_in_rulebooks as built_in_rulebooks
    from season.files.rulebook import load_rulebook as load_rulebook
    from season.files.rulebook import rulebook_text as rulebook_text
    from season.files.source import ReadOptions as ReadOptions
    from season.files.source import Upload as Upload
    from season.inputs import AdjustmentInput as AdjustmentInput
    from season.inputs import ClubInput as ClubInput
    from season.inputs import FigureInput as FigureInput
    from season.inputs import MatchInput as MatchInput
    from season.inputs import MemberInput as MemberInput
    from season.inputs import PlacingInput as PlacingInput
    from season.inputs import ResultInput as ResultInput
    from season.rows import About as About
    from season.rows import BracketRow as BracketRow
    from season.rows import ClubRow as ClubRow
    from season.rows import FixtureRow as FixtureRow
    from season.rows import HistoryRow as HistoryRow
    from season.rows import IslandRow as IslandRow
    from season.rows import MemberRow as MemberRow
    from season.rows import MoveRow as MoveRow
    from season.rows import Ranking as Ranking
    from season.rows import ResultRow as ResultRow
    from season.rows import RewardRow as RewardRow
    from season.rows import RoundRow as RoundRow
    from season.rows import SeasonRow as SeasonRow
    from season.rows import SheetRow as SheetRow
    from season.rows import Standing as Standing
    from season.rows import Status as Status
    from season.simulation.demo import demo as demo
    from season.store.errors import StorageFailure as StorageFailure

_NAMES = {
    "domain.errors": "BadInput NotFound Problem Refusal",
    "domain.league.rulebook": "Rulebook",
    "season.analysis.reach.api": "reach",
    "season.analysis.reach.report": "ReachReport",
    "season.answers": "Advance AlreadyPublished Change Correction Done Health Outcome Waiting",
    "season.api.league": "League create open",
    "season.files.rulebook": "built_in_rulebooks load_rulebook rulebook_text",
    "season.files.source": "ReadOptions Upload",
    "season.inputs": "AdjustmentInput ClubInput FigureInput MatchInput MemberInput PlacingInput ResultInput",
    "season.rows": "About BracketRow ClubRow FixtureRow HistoryRow IslandRow MemberRow MoveRow Ranking "
    "ResultRow RewardRow RoundRow SeasonRow SheetRow Standing Status",
    "season.simulation.demo": "demo",
    "season.store.errors": "StorageFailure",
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
