"""The rows that imports take, from a file or from a program. File readers and HTTP bodies derive from these."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Literal, get_args

from pydantic import TypeAdapter

from domain.errors import Refusal
from domain.league.redo import Choice as Choice
from domain.text import LONGEST_REASON, checked
from season.files import cells
from season.files.cells import count, identifier, number, own_id, text
from season.files.columns import Column, Table
from season.files.columns import Located as Located
from season.files.columns import Sheet as Sheet

Number = Decimal | int | float

_CLUB_IDS = "club_id team_id guild_id club_code team_code 俱乐部ID 俱樂部ID 俱乐部编号 战队ID 公会ID 队伍ID"
_CLUB_WORDS = "team guild clan alliance entrant 俱乐部 俱樂部 战队 戰隊 队伍 隊伍 球队 球隊 公会 公會 联盟"
_CLUB_NAMES = (
    "club_name team_name guild_name 俱乐部名称 俱樂部名稱 俱乐部名 战队名称 队伍名称 球队名称 公会名称 队名"
)
_NAMES = "name display_name full_name 名称 名稱 名字"
_CLUBS = f"{_CLUB_IDS} {_CLUB_WORDS} {_CLUB_NAMES} 所属俱乐部"
_MEMBER_IDS = "member_id player_id user_id uid 成员ID 成員ID 成员编号 玩家ID 角色ID id"
_MEMBER_WORDS = "player 成员 成員 玩家 队员 选手"
_MEMBER_NAMES = (
    f"member_name player_name 成员名称 成員名稱 成员名 玩家名称 角色名 {_NAMES} nickname 昵称 姓名"
)
_MEMBERS = f"{_MEMBER_IDS} {_MEMBER_WORDS} {_MEMBER_NAMES}"
_PLAYERS = "player_id player player_name participant 选手 玩家"
"""They stand for a club in a file that has no other column for one."""
_BATTLEFIELDS = "battlefield_id battle battle_id match_id match fixture 战场 戰場 战场ID 战场编号 场次"
_GROUPS = "battlefield_id group heat 战场 戰場 战场ID 战场编号 分组 小组"
_REGIONS = "area server country 地区 地區 区域 區域 赛区 大区 区服 服务器"
_ISLANDS = "island_id division tier 岛 島 岛屿 島嶼 海岛 所在岛屿 级别"
_AUTOMATIC = "automatic_signup auto_register auto 自动报名 自動報名"
_POWERS = "combat_power battle_power strength might 战力 戰力 战斗力 戰鬥力 总战力"
_SCORES = "points pts goals total_score 得分 分数 分數 积分 積分 总分 比分 进球"
_PLACES = "position pos rank ranking placing finish 排名 名次"
_DATES = "match_date race_date played_on 日期 比赛日期 比賽日期 比赛时间"
_ROUNDS = "rd rnd round_no race week matchday 轮次 輪次 轮 回合"
_KILLS = "kill kill_count 击杀数 擊殺數 击杀 擊殺 击杀次数 杀敌数"
_DEATHS = "death death_count 死亡数 死亡數 死亡 死亡次数 阵亡数"
_REVIVALS = "revival revives revival_pills pills 复活丹 復活丹 复活丹数 复活 复活数 复活次数"
_HOME_SCORES = (
    "home_goals home_team_score score_home home_points home_pts fthg hg score_1 score_a "
    "主队得分 主隊得分 主队比分 主队进球"
)
_AWAY_SCORES = (
    "away_goals away_team_score score_away away_points away_pts ftag ag score_2 score_b "
    "客队得分 客隊得分 客队比分 客队进球"
)
_BOTH_SCORES = "score result ft full_time final_score 比分 赛果 結果 结果"
_BOTH_PENALTIES = "penalties pens shoot_out 点球 點球 点球比分"

Status = Literal["no-show", "disqualified"]
HomeScore = Annotated[Number | None, Column(number, _HOME_SCORES, needed=True, pair=_BOTH_SCORES)]
AwayScore = Annotated[Number | None, Column(number, _AWAY_SCORES, needed=True, pair=_BOTH_SCORES)]


@dataclass(frozen=True, slots=True, repr=False)
class ClubInput(Located):
    """A club to register or update. None leaves a detail as it is; the seed 0 and the group "" clear them."""

    club: Annotated[
        str,
        Column(
            own_id,
            f"{_CLUB_IDS} id {_CLUB_WORDS} code {_CLUB_NAMES} {_NAMES} clubs teams {_PLAYERS} "
            "names players participants entrants driver drivers 姓名 参赛者",
        ),
    ]
    name: Annotated[str | None, Column(text, f"{_CLUB_NAMES} {_NAMES} {_CLUB_WORDS}")] = None
    region: Annotated[str | None, Column(text, _REGIONS)] = None
    island: Annotated[str | None, Column(identifier, _ISLANDS)] = None
    auto_signup: Annotated[bool | None, Column(cells.yes_or_no, _AUTOMATIC)] = None
    seed: Annotated[
        int | None, Column(cells.seed, "seeding seed_no 种子 種子 种子序号", added=True, foreign=True)
    ] = None
    group: Annotated[
        str | None, Column(cells.group, "pool 小组 小組 分组 分組 组别", added=True, foreign=True)
    ] = None


@dataclass(frozen=True, slots=True)
class MemberInput(Located):
    """A member to add, update or transfer. None leaves a detail as it is."""

    club: Annotated[str, Column(own_id, _CLUBS)]
    member: Annotated[str, Column(own_id, _MEMBERS)]
    name: Annotated[str | None, Column(text, f"{_MEMBER_NAMES} {_MEMBER_WORDS}")] = None
    power: Annotated[Number | None, Column(number, _POWERS)] = None


@dataclass(frozen=True, slots=True)
class ResultInput(Located):
    """One club's line in a battlefield's result."""

    battlefield: Annotated[str, Column(identifier, _BATTLEFIELDS)]
    club: Annotated[str, Column(own_id, f"{_CLUBS} {_NAMES} {_PLAYERS}")]
    score: Annotated[Number | None, Column(number, _SCORES, needed=True)] = None
    place: Annotated[int | None, Column(cells.place, _PLACES)] = None
    status: Annotated[
        Literal["no-show", "disqualified"] | None, Column(cells.status, "状态 狀態 参赛状态")
    ] = None


@dataclass(frozen=True, slots=True)
class FigureInput(Located):
    """One member's figures in a battlefield. Without a score, the rulebook works one out."""

    battlefield: Annotated[str, Column(identifier, _BATTLEFIELDS)]
    member: Annotated[str, Column(own_id, _MEMBERS)]
    club: Annotated[str | None, Column(own_id, _CLUBS)] = None
    kills: Annotated[int, Column(count, _KILLS, one_of=True)] = 0
    deaths: Annotated[int, Column(count, _DEATHS, one_of=True)] = 0
    sieges: Annotated[int, Column(count, "siege siege_blows 攻城数 攻城數 攻城 攻城次数", one_of=True)] = 0
    revivals: Annotated[int, Column(count, _REVIVALS, one_of=True)] = 0
    score: Annotated[Number | None, Column(number, _SCORES, one_of=True)] = None


@dataclass(frozen=True, slots=True)
class ScoreInput(Located):
    """A running score: a player's or, with `member`, one that counts for that member's club."""

    club: Annotated[str | None, Column(own_id, f"{_CLUBS} {_PLAYERS} user_id uid id", one_of=True)] = None
    score: Annotated[Number, Column(number, _SCORES, needed=True)] = 0
    key: Annotated[str | None, Column(identifier, "idempotency_key submission_id score_id 幂等键")] = None
    at: Annotated[
        datetime.datetime | datetime.date | str | None, Column(cells.moment, "time timestamp date 时间 時間")
    ] = None
    member: Annotated[str | None, Column(own_id, "member_id 成员 成員 成员ID 成員ID", one_of=True)] = None
    region: Annotated[str | None, Column(text, _REGIONS)] = None
    """For a player whom it registers."""


@dataclass(frozen=True, slots=True)
class AdjustmentInput(Located):
    club: Annotated[str, Column(own_id, f"{_CLUBS} {_PLAYERS}")]
    # Not "deduction" or 扣分: a 3 under those means -3.
    points: Annotated[Number, Column(number, "pts adjustment change 积分 積分 分数 调整 积分调整")]
    reason: Annotated[str, Column(text, "why note notes comment description 原因 理由 说明 备注")]


@dataclass(frozen=True, slots=True)
class PlacingInput(Located):
    """One club's line in a past all-against-all round. `battlefield` tells a round's groups apart."""

    round: Annotated[str, Column(cells.round_name, _ROUNDS)]
    date: Annotated[datetime.date, Column(cells.date, _DATES)]
    club: Annotated[str, Column(own_id, f"{_CLUBS} driver player {_NAMES} 车手 选手 {_PLAYERS}")]
    place: Annotated[int | None, Column(cells.past_place, _PLACES)]
    score: Annotated[Number | None, Column(number, _SCORES)] = None
    bonus: Annotated[
        Number | None, Column(number, "bonus_points bonus_pts extra_points 加分 奖励分 附加分 额外积分")
    ] = None
    battlefield: Annotated[str | None, Column(identifier, _GROUPS)] = None


@dataclass(frozen=True, slots=True, repr=False)
class MatchInput(Located):
    """One head-to-head match. Its scores include extra time, and leave out a shoot-out."""

    home: Annotated[str, Column(own_id, "home_team home_club team_1 team_a 主队 主隊 主场")]
    away: Annotated[str, Column(own_id, "away_team away_club visitor team_2 team_b 客队 客隊 客场")]
    home_score: HomeScore
    away_score: AwayScore
    date: Annotated[datetime.date | None, Column(cells.date, _DATES)] = None
    extra_time: Annotated[bool, Column(cells.yes_or_no, "aet overtime 加时 加時 加时赛", added=True)] = False
    home_penalties: Annotated[
        int | None, Column(count, "home_pens 主队点球", pair=_BOTH_PENALTIES, added=True)
    ] = None
    away_penalties: Annotated[
        int | None, Column(count, "away_pens 客队点球", pair=_BOTH_PENALTIES, added=True)
    ] = None
    home_fair_play: Annotated[Number | None, Column(number, "主队公平竞赛分", added=True)] = None
    away_fair_play: Annotated[Number | None, Column(number, "客队公平竞赛分", added=True)] = None
    home_status: Annotated[Status | None, Column(cells.status, "主队状态", added=True)] = None
    away_status: Annotated[Status | None, Column(cells.status, "客队状态", added=True)] = None
    battlefield: Annotated[str | None, Column(identifier, "battlefield_id 战场 戰場 战场ID", added=True)] = (
        None
    )
    """Which match is meant, where the two meet more than once."""
    island: Annotated[str | None, Column(identifier, _ISLANDS, added=True, foreign=True, exact=True)] = None
    """In a list or a history, that of the clubs which are new."""

    @property
    def blank(self) -> bool:
        """It is still to be played."""
        said = self.home_score, self.away_score, self.home_status, self.away_status
        return (*said, self.home_penalties, self.away_penalties) == (None,) * 6


@dataclass(frozen=True, slots=True, repr=False)
class FixtureInput(MatchInput):
    """One match of a published list, played or not. A time without an offset is in the league's zone."""

    home_score: Annotated[Number | None, Column(number, _HOME_SCORES, pair=_BOTH_SCORES, pending=True)] = None
    away_score: Annotated[Number | None, Column(number, _AWAY_SCORES, pair=_BOTH_SCORES, pending=True)] = None
    date: Annotated[datetime.date | None, Column(cells.date, f"{_DATES} date_time starts", pending=True)] = (
        None
    )
    time: Annotated[
        datetime.time | None,
        Column(cells.time, "kick_off ko start_time match_time 时间 時間 开球时间", pending=True),
    ] = None
    round: Annotated[
        str | None, Column(cells.round_name, f"{_ROUNDS} round_number matchweek gameweek wk")
    ] = None


CLUBS = Table("clubs club teams 俱乐部 俱樂部", ClubInput)
MEMBERS = Table("members member players 成员 成員", MemberInput)
RESULTS = Table[ResultInput | MatchInput]("results result 结果 成绩 赛果", ResultInput, MatchInput)
FIGURES = Table("figures rankings 战绩 个人战绩", FigureInput)
SCORES = Table("scores score 得分 分数", ScoreInput)
ADJUSTMENTS = Table("adjustments adjustment 调整 积分调整", AdjustmentInput)
FIXTURES = Table("fixtures matches schedule 赛程 賽程", FixtureInput)
HISTORY = Table[PlacingInput | MatchInput]("history 历史 歷史", PlacingInput, MatchInput)


def flag(given: object) -> bool:
    """A program's yes or no. The text "no" is a no."""
    return TypeAdapter(bool).validate_python(given) if given and isinstance(given, str) else bool(given)


class UnknownChoice(Refusal):
    pass


@dataclass(frozen=True)
class Terms:
    """What every correction comes with."""

    reason: str
    published: Choice | None = None
    dry_run: bool = False
    version: str | None = field(default=None, repr=False)
    """That of its preview. Not in the `repr`, which stored retry receipts hash."""

    def __post_init__(self) -> None:
        checked(self.reason, "the reason", LONGEST_REASON)
        if self.published not in (None, *get_args(Choice)):
            raise UnknownChoice(
                "published must be one of {choices}, not {given!r}",
                choices=", ".join(get_args(Choice)),
                given=self.published,
            )
