"""The six imports and the headers that each understands.

Faults in rows come back in `Sheet.problems`; a file that cannot be read at all raises BadInput.
"""

from season.files import cells
from season.files.headers import Column, Layout
from season.files.source import ReadOptions, Source
from season.files.table import read_table
from season.league.inputs import (
    AdjustmentInput,
    ClubInput,
    FigureInput,
    MatchInput,
    MemberInput,
    PlacingInput,
    ResultInput,
    Sheet,
)

_AUTOMATIC = ReadOptions()

_CLUB_IDS = "club_id team_id guild_id club_code team_code 俱乐部ID 俱樂部ID 俱乐部编号 战队ID 公会ID 队伍ID"
_CLUB_WORDS = "team guild clan alliance entrant 俱乐部 俱樂部 战队 戰隊 队伍 隊伍 球队 球隊 公会 公會 联盟"
_CLUB_NAMES = (
    "club_name team_name guild_name 俱乐部名称 俱樂部名稱 俱乐部名 战队名称 队伍名称 球队名称 公会名称 队名"
)
_NAMES = "name display_name full_name 名称 名稱 名字"
_ANY_CLUB = f"{_CLUB_IDS} {_CLUB_WORDS} {_CLUB_NAMES} 所属俱乐部"
_MEMBER_IDS = "member_id player_id user_id uid 成员ID 成員ID 成员编号 玩家ID 角色ID"
_MEMBER_WORDS = "player 成员 成員 玩家 队员 选手"
_MEMBER_NAMES = (
    f"member_name player_name 成员名称 成員名稱 成员名 玩家名称 角色名 {_NAMES} nickname 昵称 姓名"
)
_BATTLEFIELDS = "battlefield_id battle battle_id match_id match fixture 战场 戰場 战场ID 战场编号 场次"
_SCORES = "points pts goals total_score 得分 分数 分數 积分 積分 总分 比分 进球"
_PLACES = "position pos rank ranking placing finish 排名 名次"
_DATES = "match_date race_date played_on 日期 比赛日期 比賽日期 比赛时间"

_CLUB = Column("club", cells.identifier, _ANY_CLUB, needed=True)
_MEMBER = Column("member", cells.identifier, f"{_MEMBER_IDS} id {_MEMBER_WORDS} {_MEMBER_NAMES}", needed=True)
_BATTLEFIELD = Column("battlefield", cells.identifier, _BATTLEFIELDS, needed=True)
_SCORE = Column("score", cells.number, _SCORES)

_CLUBS = Layout(
    ClubInput,
    (
        Column(
            "club",
            cells.identifier,
            f"{_CLUB_IDS} id {_CLUB_WORDS} code {_CLUB_NAMES} {_NAMES} clubs teams",
            needed=True,
        ),
        Column("name", cells.text, f"{_CLUB_NAMES} {_NAMES} {_CLUB_WORDS}"),
        Column("region", cells.text, "area server country 地区 地區 区域 區域 赛区 大区 区服 服务器"),
        Column("island", cells.identifier, "island_id division tier 岛 島 岛屿 島嶼 海岛 所在岛屿 级别"),
        Column("auto_signup", cells.yes_or_no, "automatic_signup auto_register auto 自动报名 自動報名"),
    ),
)
_MEMBERS = Layout(
    MemberInput,
    (
        _CLUB,
        _MEMBER,
        Column("name", cells.text, f"{_MEMBER_NAMES} {_MEMBER_WORDS}"),
        Column(
            "power", cells.number, "combat_power battle_power strength might 战力 戰力 战斗力 戰鬥力 总战力"
        ),
    ),
)
_RESULTS = Layout(
    ResultInput,
    (
        _BATTLEFIELD,
        Column("club", cells.identifier, f"{_ANY_CLUB} {_NAMES}", needed=True),
        Column("score", cells.number, _SCORES, needed=True, sparse=True),
        Column("place", cells.place, _PLACES),
        Column("status", cells.status, "状态 狀態 参赛状态"),
    ),
)
_FIGURES = Layout(
    FigureInput,
    (
        _BATTLEFIELD,
        _MEMBER,
        Column("club", cells.identifier, _ANY_CLUB),
        Column("kills", cells.count, "kill kill_count 击杀数 擊殺數 击杀 擊殺 击杀次数 杀敌数", default=0),
        Column("deaths", cells.count, "death death_count 死亡数 死亡數 死亡 死亡次数 阵亡数", default=0),
        Column("sieges", cells.count, "siege siege_blows 攻城数 攻城數 攻城 攻城次数", default=0),
        Column(
            "revivals",
            cells.count,
            "revival revives revival_pills pills 复活丹 復活丹 复活丹数 复活 复活数 复活次数",
            default=0,
        ),
        _SCORE,
    ),
    one_of=("kills", "deaths", "sieges", "revivals", "score"),
)
_ADJUSTMENTS = Layout(
    AdjustmentInput,
    (
        _CLUB,
        # Not "deduction" or 扣分: a 3 under those means -3.
        Column("points", cells.number, "pts adjustment change 积分 積分 分数 调整 积分调整", needed=True),
        Column("reason", cells.text, "why note notes comment description 原因 理由 说明 备注", needed=True),
    ),
)
_PLACINGS = Layout(
    PlacingInput,
    (
        Column(
            "round", cells.round_name, "rd rnd round_no race week matchday 轮次 輪次 轮 回合", needed=True
        ),
        Column("date", cells.date, _DATES, needed=True),
        Column("club", cells.identifier, f"{_ANY_CLUB} driver player {_NAMES} 车手 选手", needed=True),
        Column("place", cells.past_place, _PLACES, needed=True, sparse=True),
        _SCORE,
        Column("bonus", cells.number, "bonus_points bonus_pts extra_points 加分 奖励分 附加分 额外积分"),
        Column(
            "battlefield", cells.identifier, "battlefield_id group heat 战场 戰場 战场ID 战场编号 分组 小组"
        ),
    ),
)
_MATCHES = Layout(
    MatchInput,
    (
        Column("home", cells.identifier, "home_team home_club team_1 team_a 主队 主隊 主场", needed=True),
        Column(
            "away", cells.identifier, "away_team away_club visitor team_2 team_b 客队 客隊 客场", needed=True
        ),
        Column(
            "home_score",
            cells.number,
            "home_goals home_team_score score_home home_points home_pts fthg hg score_1 score_a "
            "主队得分 主隊得分 主队比分 主队进球",
            needed=True,
        ),
        Column(
            "away_score",
            cells.number,
            "away_goals away_team_score score_away away_points away_pts ftag ag score_2 score_b "
            "客队得分 客隊得分 客队比分 客队进球",
            needed=True,
        ),
        Column("date", cells.date, _DATES),
    ),
)


def read_clubs(source: Source, options: ReadOptions = _AUTOMATIC) -> Sheet[ClubInput]:
    return read_table(source, options, "clubs club teams 俱乐部 俱樂部", _CLUBS)


def read_members(source: Source, options: ReadOptions = _AUTOMATIC) -> Sheet[MemberInput]:
    return read_table(source, options, "members member players 成员 成員", _MEMBERS)


def read_results(source: Source, options: ReadOptions = _AUTOMATIC) -> Sheet[ResultInput]:
    """A row that is not filled in yet comes back with no score, place or status."""
    return read_table(source, options, "results result 结果 成绩 赛果", _RESULTS)


def read_figures(source: Source, options: ReadOptions = _AUTOMATIC) -> Sheet[FigureInput]:
    return read_table(source, options, "figures rankings 战绩 个人战绩", _FIGURES)


def read_adjustments(source: Source, options: ReadOptions = _AUTOMATIC) -> Sheet[AdjustmentInput]:
    return read_table(source, options, "adjustments adjustment 调整 积分调整", _ADJUSTMENTS)


def read_history(source: Source, options: ReadOptions = _AUTOMATIC) -> Sheet[PlacingInput | MatchInput]:
    """Placings or matches, never both: the headers decide."""
    layouts: tuple[Layout[PlacingInput | MatchInput], ...] = (_PLACINGS, _MATCHES)
    return read_table(source, options, "history 历史 歷史", *layouts)
