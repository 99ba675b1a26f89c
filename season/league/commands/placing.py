"""The organiser places a club on an island, restores one that has disbanded, or merges one into another."""

from sqlalchemy import select

from domain.league import placing
from domain.league.club import Club
from domain.league.club_events import ClubDisbanded, Member, MembersChanged
from domain.league.joining import find_island
from domain.people import is_stand_in
from domain.phrases import phrase, recalled
from domain.text import counted
from season.engine.store.batches import among
from season.engine.store.tables import events
from season.engine.transaction import Writing
from season.league.answers import Change, Correction
from season.league.commands import planning, seasons, taking_back
from season.league.commands.clubs import still_drawn
from season.league.commands.members import roster_size
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.projections import bans, rulings
from season.league.projections.clubs import members
from season.league.projections.standings import STILL, finishes
from season.league.queries.bans import refusal
from season.league.queries.lookup import find_club
from season.league.queries.status import status
from season.league.stored import StoredSeason, league_of, open_islands


def place_club(tx: Writing, word: str, island: str, terms: Terms) -> Correction:
    league, row = league_of(tx), find_club(tx, word)
    club, number = tx.load(Club, row.club), league.current_number
    to = find_island(league.islands(number), island, number).id
    old, new = _open(tx, row.island), _open(tx, to)

    def do() -> Correction:
        club.must_be_active()
        if to == row.island:
            return Correction(0, phrase("club {club} is already on {to}", club=club.name, to=to))
        if old:
            placing.must_be_between_rounds(old, club.name)
        league.must_lead_on(to)
        club.reassign(number, to, terms.reason, tx.now)
        tx.save(club)
        notes, left = [], []
        if old and old.live:
            left = taking_back.leave(tx, old, club.name, terms.reason)
        elif old and new:
            said = placing.answer_of(old, club.name, tx.now)
            _seat(tx, new, club.name, row.island)
            planning.resize(tx, old)
            if said is not None and not placing.answer_again(new, row, said, tx.now) and said:
                notes.append(phrase("its sign-up lapses, since it cannot sign up on {to} now", to=to))
            tx.save(new.island)
            notes.append(_outlook(tx, club.name))
        moves = (Change("placed", club.name, row.island, to),)
        return Correction(
            1, phrase("placed {club} on {to}", club=club.name, to=to), tuple(notes), tuple(left), moves=moves
        )

    return promised(tx, filter(None, (old, new)), terms, do)


def restore_club(tx: Writing, word: str, terms: Terms) -> Correction:
    league, club = league_of(tx), tx.load(Club, find_club(tx, word).club)
    island = league.landing(league.current_number, _earned(tx, club))
    here = _open(tx, island)

    def do() -> Correction:
        if not club.disbanded:
            return Correction(0, phrase("club {club} has not disbanded", club=club.name))
        league.must_lead_on(island)
        former, host = _released(tx, club), club.merged_into
        rows = among(tx.db, select(members), members.c.member, set(former) - bans.members(tx.db))
        back = [
            Member(m.member, m.name, m.power)
            for m in rows
            if m.club in (None, host) and not is_stand_in(m.member)
        ]
        back.sort(key=lambda member: member.member)
        club.restore(league.current_number, island, terms.reason, tx.now)
        club.change_members(back, (), roster_size(tx), tx.now)
        tx.save(club)
        notes = (
            [
                phrase(
                    "{count:,} of its {members} came back",
                    count=len(back),
                    members=counted(len(former), "member"),
                )
            ]
            if former
            else []
        )
        if host:
            other = tx.load(Club, host)
            other.change_members((), [member.member for member in back], roster_size(tx), tx.now)
            tx.save(other)
        if here and not here.live:
            _seat(tx, here, club.name, None)
            notes.append(_outlook(tx, club.name))
        return Correction(
            1, phrase("restored {club}, on {island}", club=club.name, island=island), tuple(notes)
        )

    return promised(tx, filter(None, [here]), terms, do)


def _earned(tx: Writing, club: Club) -> str:
    """Its island or, if it was merged in a season that has closed since, the one that its row gave it."""
    own = select(finishes.c.season, finishes.c.to).where(
        finishes.c.club == club.name, finishes.c.until == STILL
    )
    last = (
        tx.db.execute(own.order_by(finishes.c.season.desc()).limit(1)).first() if club.merged_into else None
    )
    merged_then = last and any(r.merged == club.name for r in rulings.of_season(tx.db, last.season + 1))
    return last.to if last and merged_then else club.island


def _released(tx: Writing, club: Club) -> tuple[str, ...]:
    """League time cannot tell the disbanding from a removal of the same moment, but who wrote each, and when, can."""
    last = (
        select(events.c.written, events.c.actor)
        .where(events.c.stream == f"{club.kind}/{club.name}", events.c.topic == kind.topic)
        .order_by(events.c.version.desc())
        .limit(1)
        for kind in (MembersChanged, ClubDisbanded)
    )
    left, disbanded = (tx.db.execute(query).first() for query in last)
    return club.released if left == disbanded else ()


def merge_club(tx: Writing, word: str, into: str, terms: Terms) -> Correction:
    league = league_of(tx)
    club, host = (tx.load(Club, find_club(tx, one).club) for one in (word, into))

    def do() -> Correction:
        if club.merged_into == host.name:
            return Correction(
                0, phrase("club {club} is already merged into {host}", club=club.name, host=host.name)
            )
        for ban in bans.of_clubs(tx.db, [club.name, host.name]).values():
            raise refusal(tx, ban)
        number, everyone, was = league.next_to_open, len(club.members), host.island
        moved = club.merge_into(host, number, roster_size(tx), terms.reason, tx.now)
        tx.save(club, host)
        notes = [phrase("{members} moved", members=counted(moved, "member"))]
        if moved < everyone:
            notes.append(
                phrase(
                    "banned, and left without a club: {members}", members=counted(everyone - moved, "member")
                )
            )
        if league.open_season:
            notes.append(
                phrase(
                    "from season {number}, {host} has the higher island of the two, after their moves",
                    number=number,
                    host=host.name,
                )
            )
        else:
            seasons.follow_rulings(tx, number)
        moves = (Change("merged", host.name, was, host.island),) if host.island != was else ()
        notes += still_drawn(tx, [club.name])
        return Correction(
            1, phrase("merged {club} into {host}", club=club.name, host=host.name), tuple(notes), moves=moves
        )

    return promised(tx, (), terms, do)


def _open(tx: Writing, island: str) -> StoredSeason | None:
    return next((season for season in open_islands(tx) if season.rules.id == island), None)


def _seat(tx: Writing, season: StoredSeason, club: str, origin: str | None) -> None:
    seed, late = seasons.seeds(tx, season.number).get(club), placing.comes_too_late(season, club)
    season.island.take_in(club, origin, seed, late, tx.now)
    tx.save(season.island)
    planning.resize(tx, season)


def _outlook(tx: Writing, club: str) -> str:
    now = status(tx, club)
    return (
        phrase("its next round is {round} ({state})", round=now.round, state=recalled(now.state))
        if now.round
        else now.reason or ""
    )
