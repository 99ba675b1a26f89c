"""What a league's runs are played on: what it has adopted, or else what ships."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import func, select

from domain.runs.content import Content
from domain.runs.generator import Level
from domain.runs.packs import Pack
from domain.runs.tuning import Tuning
from domain.runs.walking import check_levels
from domain.text import counted
from season.engine.answers import Outcome
from season.engine.transaction import Reading, Writing
from season.runs.levels import load_tuning, shipped_levels
from season.runs.packs import shipped_pack
from season.runs.projections import runs
from season.runs.rows import ContentRow


@dataclass(frozen=True, repr=False)
class LeftOut:
    """A command's argument for which the league's own is meant. Stored retry receipts hash what ships."""

    shipped: Callable[[], object]

    def __repr__(self) -> str:
        return repr(self.shipped())


def _adopted(tx: Reading) -> Content:
    return tx.load(Content, "league")


def levels_of(tx: Reading, asked: tuple[Level, ...] | LeftOut | None = None) -> tuple[Level, ...]:
    return asked if isinstance(asked, tuple) else _adopted(tx).levels or shipped_levels()


def pack_of(tx: Reading, asked: Pack | LeftOut | None = None) -> Pack:
    return asked if isinstance(asked, Pack) else _adopted(tx).pack or shipped_pack()


def tuning_of(tx: Reading, asked: Tuning | LeftOut | None = None) -> Tuning:
    return asked if isinstance(asked, Tuning) else _adopted(tx).tuning or load_tuning()


def adopted_levels(tx: Reading) -> dict[str, Level]:
    return {level.id: level for level in _adopted(tx).levels or ()}


def adopt_content(
    tx: Writing,
    asked: tuple[Level, ...] | None,
    pack: Pack | None,
    tuning: Tuning | None,
    reason: str,
) -> Outcome:
    content, levels = _adopted(tx), levels_of(tx, asked)
    check_levels(levels, tuning_of(tx, tuning))
    before = content.levels, content.pack, content.tuning
    content.adopt(asked, pack, tuning, reason, tx.now)
    if not tx.save(content):
        return Outcome(0, "the league already has these")
    parts = {
        counted(len(levels), "level"): content.levels,
        f"a pack of {counted(len(pack_of(tx, pack).stages), 'stage')}": content.pack,
        "a tuning": content.tuning,
    }
    new = [what for (what, now), was in zip(parts.items(), before, strict=True) if now is not was]
    under_way = tx.db.scalar(select(func.count()).where(runs.c.outcome.is_(None)))
    notes = (f"nothing changes for the {counted(under_way, 'run')} under way",) if under_way else ()
    return Outcome(len(new), f"adopted {', '.join(new)}", notes)


def list_content(tx: Reading) -> list[ContentRow]:
    content = _adopted(tx)
    return [
        *(ContentRow("level", it.id, n, bool(content.levels)) for n, it in enumerate(levels_of(tx), 1)),
        *(ContentRow("stage", it.id, it.order, bool(content.pack)) for it in pack_of(tx).stages.values()),
        ContentRow("tuning", None, None, bool(content.tuning)),
    ]
