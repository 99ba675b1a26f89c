"""The organiser's own grants, and a round's multiplier."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from decimal import Decimal
from functools import partial

from sqlalchemy import func, select

from domain.league import gifts, withholding
from domain.league.club import Disbanded, UnknownMember
from domain.league.gifts import Audience, Gift, GrantMade, NobodyToGrant, To
from domain.league.joining import find_island
from domain.league.ledger import Claim, Owed
from domain.league.rounds import Phase
from domain.phrases import phrase
from domain.text import counted, printable
from season.engine.store.batches import among
from season.engine.store.query import Query, Record
from season.engine.transaction import Writing
from season.league.answers import Correction, Granted
from season.league.commands import previews
from season.league.inputs import Terms
from season.league.projections import bans, ledger
from season.league.projections.clubs import ACTIVE, by_id, clubs, departures, members, roster_members
from season.league.queries.bans import receivers, refusal
from season.league.queries.cohorts import of_island
from season.league.queries.lookup import find_club, find_fixture
from season.league.queries.spellings import stored_spelling
from season.league.stored import find_round, league_of, place_of

_CLUBS = Query(
    select(*clubs.c["club", "island", "roster", "roster_size"]).where(ACTIVE).order_by(clubs.c.club)
)
_SIZES = select(members.c.club, func.count()).group_by(members.c.club)


def grant(tx: Writing, item: str, amount: int, whom: Audience, to: To, terms: Terms) -> Granted:
    gifts.check(item, amount, to)
    league, to = league_of(tx), "members" if whom.member is not None else to
    whom, claims = _claims(tx, whom, item, to)
    barred = receivers(tx, bans.members(tx.db), bans.clubs(tx.db))
    owed = Owed(dict.fromkeys(claims, amount))
    account = withholding.withhold(owed, (), barred, partial(roster_members, tx.db))
    # A member's club stands in for their id, which is in the key anyway and must not outlive an erasure here.
    place = whom.model_dump_json() if whom.member is None else claims[0].club
    what = league.current_number, item, amount, to, terms.reason, place
    gift = tx.load(Gift, gifts.name_for(league.seed, what, lambda name: tx.load(Gift, name).exists))

    def do() -> Correction:
        about = {"season": league.current_number, "grant": gift.name, "reason": terms.reason, **vars(whom)}
        gift.make(GrantMade(**about, item=item, amount=amount, to=to), account.owed, tx.now)
        tx.save(gift)
        reached = counted(len({claim.club for claim in account.owed}), "club")
        who = whom.member or (
            reached if to == "club" else phrase("the members of {reached}", reached=reached)
        )
        notes = (phrase("those who are banned get nothing"),) if account.withheld else ()
        return Correction(
            1,
            phrase(
                "grant {gift}: {amount:,} {item} for {who}", gift=gift.name, amount=amount, item=item, who=who
            ),
            notes,
        )

    done = previews.promised(tx, (), terms, do)
    return Granted(**{field.name: getattr(done, field.name) for field in fields(done)}, grant=gift.name)


def take_back(tx: Writing, name: str, terms: Terms) -> Correction:
    gift = tx.load(Gift, printable(name))

    def do() -> Correction:
        everyone = withholding.Receivers()
        account = withholding.take_back(
            ledger.granted(tx.db, gift.name), everyone, partial(roster_members, tx.db)
        )
        gift.take_back(account.granted, terms.reason, tx.now)
        changed = min(1, tx.save(gift))
        return Correction(
            changed,
            phrase(
                "grant {gift} {how} taken back",
                gift=gift.name,
                how=phrase("is") if changed else phrase("was already"),
            ),
        )

    return previews.promised(tx, (), terms, do)


def multiply_rewards(tx: Writing, name: str, factor: Decimal, terms: Terms) -> Correction:
    season, round_ = find_round(tx, name)

    def do() -> Correction:
        season.island.multiply(round_, factor, terms.reason, tx.now)
        stage = season.stage(round_)
        pays = stage.rewards or stage.personal_rewards or (season.live and season.rules.rewards)
        notes = () if pays else (phrase("its stage has no rewards to multiply"),)
        return Correction(
            tx.save(season.island),
            phrase("the rewards of {round} are multiplied by {factor}", round=round_.id, factor=factor),
            notes,
        )

    return previews.promised(tx, (), terms, do)


def _claims(tx: Writing, whom: Audience, item: str, to: To) -> tuple[Audience, list[Claim]]:
    """The audience by its ids, and who is in it."""
    if whom.member is not None:
        member = stored_spelling(tx, [whom.member], members.c.member)(whom.member)
        return Audience(member=member), [Claim(_club_of(tx, member), member, None, item)]
    if whom.battlefield is not None or whom.round is not None:
        drawn = _drawn(tx, whom)
        if to == "club":
            return whom, [Claim(entry.club, None, None, item) for entry in drawn]
        return whom, [Claim(entry.club, None, entry.roster, item) for entry in drawn if entry.roster]
    if whom.club is not None:
        rows = [find_club(tx, whom.club)]
        whom = Audience(club=rows[0].club)
        if rows[0].disbanded:
            raise Disbanded(rows[0].club)
        for ban in bans.of_clubs(tx.db, [rows[0].club]).values():
            raise refusal(tx, ban)
    else:
        if whom.island is not None:
            number = league_of(tx).current_number
            whom = Audience(island=find_island(league_of(tx).islands(number), whom.island, number).id)
        rows = [row for row in _CLUBS.rows(tx.db) if whom.island in (None, row.island)]
    if to == "club":
        return whom, [Claim(row.club, None, None, item) for row in rows]
    return whom, list(_every_member(tx, rows, item))


def _club_of(tx: Writing, member: str) -> str:
    """One who has left is paid under the last club."""
    last = select(departures.c.club).where(departures.c.member == members.c.member)
    either = func.coalesce(
        members.c.club, last.order_by(departures.c.at.desc(), departures.c.club).limit(1).scalar_subquery()
    )
    club: str | None = tx.db.scalar(select(either).where(members.c.member == printable(member)))
    if club is None:
        raise UnknownMember(
            "there is no member {member!r}; `season members CLUB` lists a club's", member=member
        )
    for ban in (*bans.of_members(tx.db, [member]).values(), *bans.of_clubs(tx.db, [club]).values()):
        raise refusal(tx, ban)
    return club


def _drawn(tx: Writing, whom: Audience) -> list[Record]:
    if whom.battlefield is not None:
        fixture = find_fixture(tx, whom.battlefield)
        return list(place_of(tx, fixture)[0].entries_of([fixture.draw.round], fixture.draw.clubs))
    season, round_ = find_round(tx, whom.round or "")
    if round_.phase < Phase.DRAWN:
        raise NobodyToGrant("{round} has not been drawn, so nobody is in it yet", round=round_.id)
    if season.live:
        tables = of_island(tx, season.number, season.rules.id, None, 0, None)
        found = by_id(tx.db, (club for cohort, _ in tables for club in cohort.clubs))
        return [found[club] for club in sorted(found) if not found[club].disbanded]
    return [entry for entry in season.entries(round_.id) if entry.battlefield]


def _every_member(tx: Writing, rows: Sequence[Record], item: str) -> Iterator[Claim]:
    """A club's roster is one entry, so only those who are not on it are named."""
    sizes = dict(among(tx.db, _SIZES, members.c.club, (row.club for row in rows)))
    larger = {row.club: row.roster for row in rows if sizes.get(row.club, 0) > row.roster_size}
    playing = {member for roster in roster_members(tx.db, larger.items()).values() for member in roster}
    yield from (Claim(row.club, None, row.roster, item) for row in rows if row.roster_size)
    everyone = among(tx.db, select(members.c.club, members.c.member), members.c.club, larger)
    yield from sorted(Claim(club, member, None, item) for club, member in everyone if member not in playing)
