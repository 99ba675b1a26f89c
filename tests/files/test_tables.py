import os
from datetime import date
from pathlib import Path

import pytest

from domain.errors import BadInput
from season.league.inputs import AdjustmentInput, ClubInput, FigureInput, MatchInput, MemberInput, ResultInput
from tests.files.builders import (
    csv,
    faults,
    read_adjustments,
    read_clubs,
    read_figures,
    read_history,
    read_members,
    read_results,
    rows,
)

MEMBERS = [MemberInput("red", "007", "Ann", 10), MemberInput("blue", "m2", "Bo", 20)]
PLAIN = "club,member,name,power\nred,007,Ann,10\nblue,m2,Bo,20\n"
OBJECTS = (
    '{"club": "red", "member": "007", "name": "Ann", "power": 10}',
    '{"power": 20.0, "club": "blue", "member": "m2", "name": "Bo", "tags": [1]}',
)
SAVED_AS = {
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "sep line": "sep=^\r\n" + PLAIN.replace(",", "^"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "padded quotes": PLAIN.replace(",Ann,", ', "Ann" , '),
    "titles": 'Spring; 2027\nClub:,all\n"Best" of\n,,,\n' + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n,,,\n"),
    "total": PLAIN + "Total,,,30\n",
    "total with a count": PLAIN + "TOTAL,2,,30\n",
    "Chinese total": PLAIN + "总计,,,30\n",
    "note": PLAIN + "\nExported on 2027-03-06\n",
    "header again": PLAIN.replace("blue", "club,member,name,power\nblue"),
    "synonyms": PLAIN.replace("club,member,name,power", " Team ,PLAYER-ID,Player,Combat Power"),
    "Chinese": PLAIN.replace("club,member,name,power", "俱乐部,成员ID,成员名称,战 力"),
    "two languages": PLAIN.replace("club,member", "俱乐部 (club),Member / 成员"),
    "JSON": f"[{','.join(OBJECTS)}]",
    "JSON in an object": f'{{"items": [{",".join(OBJECTS)}], "cursor": null}}',
    "JSON Lines": "\n".join(OBJECTS),
    "JSON arrays": '[["club","member","name","power"],["red","007","Ann",10],["blue","m2","Bo",20]]',
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_alike_however_it_is_saved(way):
    assert rows(read_members(csv(SAVED_AS[way]))) == MEMBERS


def test_every_fault_is_reported_at_its_line():
    lines = [
        "Title",
        "club,member,name,power",
        'a,m,"two',
        'lines",1',
        ",n,,x",
        "a,o,,1,5",
        "a,p",
        'a,q,"open',
    ]
    sheet = read_members(csv(*lines))
    assert [row.where for row in sheet.rows] == ["t.csv, line 3", "t.csv, line 7"]
    assert [fault[:36] for fault in faults(sheet)] == [
        "t.csv, line 5: club is empty",
        "t.csv, line 5: power 'x' is not a nu",
        "t.csv, line 6: there are 5 cells, bu",
        't.csv, line 8: a quote (") is left o',
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("clbu,member\na,b", r"line 1: the column 'clbu' is not known \(did you mean 'club'\?\)"),
        ("club,power\na,1", "there is no 'member' column; needed: club, member; found: 'club', 'power'"),
        ("club,member,Member\na,b,c", "two columns are called"),
        ("\n\n", "the table is empty"),
        ("<html><table>", "web page"),
        ('[{"club": }]', "line 1, column 11: this is not valid JSON"),
        ('[{"club": "a"},]', "a comma after the last item"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("club,member" + ",x" * 999, "more than 1,000 columns", id="wide"),
        pytest.param("club,member" + "\n" * 5_000_001, "more than 5,000,000 lines", id="long"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_members(csv(text))


def test_a_cell_has_a_limit():
    sheet = read_clubs(csv("club", "a" * 32_767, "b" * 32_768, "c" * 200_000))
    assert len(sheet.rows) == 1
    assert ["limit of 32,767" in fault for fault in faults(sheet)] == [True, True]


def test_a_misspelt_column_is_not_lost_in_silence():
    assert "did you mean 'auto_signup'?" in faults(read_clubs(csv("club,auto_singup", "a,yes")))[0]
    assert "did you mean 'member'?" in faults(read_members(csv("club,membr,name", "a,m,Ann")))[0]
    assert rows(read_clubs(csv("club,game,founded", "a,x,1999"))) == [ClubInput("a")]


def test_a_columns_own_name_wins_over_a_synonym():
    listing = csv("battlefield,season,name,club,points,place,score,status", "b,1,Reds,red,25,1,900,")
    assert rows(read_results(listing)) == [ResultInput("b", "red", 900, 1)]
    assert rows(read_clubs(csv("Team,ID", "Reds,7"))) == [ClubInput("7", "Reds")]
    assert rows(read_clubs(csv("name,region", "Reds,north"))) == [ClubInput("Reds", region="north")]


def test_a_blank_result_sheet_keeps_its_rows():
    blank = csv("battlefield,island,stage,state,starts,club,name,score", "b,east,cup,drawn,2027,red,Reds,")
    assert rows(read_results(blank)) == [ResultInput("b", "red")]


def test_chinese_figures():
    sheet = csv(
        "战场,俱乐部,成员名称,击杀数,死亡数,攻城数,复活丹,积分",
        "b,草帽,路飞,1.2万,3,4,5,6",
        encoding="gb18030",
    )
    assert rows(read_figures(sheet)) == [FigureInput("b", "路飞", "草帽", 12_000, 3, 4, 5, 6)]
    with pytest.raises(BadInput, match="one of kills"):
        read_figures(csv("battlefield,member", "b,m"))


def test_a_club_called_total_is_kept_or_asked_about():
    assert rows(read_clubs(csv("club", "Total", "a"))) == [ClubInput("Total"), ClubInput("a")]
    assert rows(read_clubs(csv("club,name", "a,A", "Total,Total")))[1] == ClubInput("Total", "Total")
    assert rows(read_members(csv(PLAIN + "Total,17,,30")))[2] == MemberInput("Total", "17", None, 30)
    assert rows(read_adjustments(csv("club,pts,reason", "Total,-3,late"))) == [
        AdjustmentInput("Total", -3, "late")
    ]
    assert rows(read_clubs(csv("club", "Total (UK) Ltd", "a")))[0] == ClubInput("Total (UK) Ltd")
    assert "may be a club or a total" in faults(read_clubs(csv("club,name", "a,A", "Total,")))[0]
    assert "may be a club" in faults(read_adjustments(csv("club,points,reason", "a,1,x", "Total,-3,")))[0]
    assert len(rows(read_clubs(csv("club,fans", "a,1", "b,4", "Total,5")))) == 2


@pytest.mark.parametrize(
    "last",
    [
        "总计,甲盟：1家,乙盟：0家",
        "Total,1 club,",
        "Total,north,south",
        ",合计,1家",
        ",Total,1 club",
        "共1家,x,",
    ],
)
def test_a_totals_row_with_words_in_it_is_no_club(last):
    sheet = read_clubs(csv("排名,ID,俱乐部名", "1,7001,白鹭", last))
    assert sheet.rows == [ClubInput("7001", "白鹭")]
    assert "line 3" in faults(sheet)[0] and "may be a totals row" in faults(sheet)[0]


def test_doubtful_rows_around_the_table_are_asked_about():
    assert "stands alone" in faults(read_clubs(csv("club,name", "a,A", "", "Ask the captain")))[0]
    assert "above the header" in faults(read_members(csv("a,m,1", "club,member,power", "d,n,2")))[0]
    assert rows(read_clubs(csv("Clubs", "club", "a"))) == [ClubInput("a")]


def test_json_keeps_digits_and_names_its_items():
    text = '[{"club": 9007199254740993}, {"club": ["a"]}, {"club": "a", "club": "b"}, 4, {"club": "\\ud800"}]'
    sheet = read_clubs(csv(text, name="t.json"))
    assert sheet.rows == [ClubInput("9007199254740993")]
    assert [problem.where for problem in sheet.problems] == [f"t.json, item {n}" for n in (2, 3, 4, 5)]
    assert rows(read_clubs(csv("[]"))) == rows(read_clubs(csv('{"items": []}'))) == []
    assert rows(read_clubs(csv('{"club": "a", "tags": []}'))) == [ClubInput("a")]
    with pytest.raises(BadInput, match="empty"):
        read_clubs(csv("", name="t.json"))


def test_history_is_matches_when_the_headers_say_so():
    sheet = read_history(csv("Round,Date,HomeTeam,AwayTeam,FTHG,FTAG", "1,13/08/11,a,b,2,1"))
    assert rows(sheet) == [MatchInput("a", "b", 2, 1, date(2011, 8, 13))]


@pytest.mark.skipif("SEASON_REFERENCE_DATA" not in os.environ, reason="SEASON_REFERENCE_DATA is not set")
def test_real_seasons_read_whole():
    paths = list(Path(os.environ["SEASON_REFERENCE_DATA"]).glob("*/*.results.csv"))
    assert paths
    for path in paths:
        assert len(rows(read_history(path))) == len(path.read_bytes().splitlines()) - 1
