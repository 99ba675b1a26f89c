"""Entrants as people paste them."""

import pytest

from season import BadInput, ReadOptions, Upload
from season.api.doors.founding import read_clubs


def read(text):
    return [row.name or row.club for row in read_clubs(Upload("list", text.encode()), ReadOptions())[0]]


@pytest.mark.parametrize(
    "text",
    [
        "Ash\nSt. Elm\n007",
        "\ufeffAsh\r\n\r\n St. Elm \r\n007\r\n",
        "Ash, St. Elm, 007",
        "Ash\tSt. Elm\t007",
        "Ash\t\nSt. Elm\t\n007\t",
        "1. Ash\n2) St. Elm\n3、007",
        "Ash、St. Elm、007",
        "Players:\nAsh\nSt. Elm\n007",
        "姓名\nAsh\nSt. Elm\n007",
        "Team\nAsh\nSt. Elm\n007",
    ],
)
def test_a_list_needs_no_header(text):
    assert read(text) == ["Ash", "St. Elm", "007"]


def test_a_name_may_have_a_comma_or_a_number_of_its_own():
    assert read("Ash\nElm, the Elder\n1. FC Oak") == ["Ash", "Elm, the Elder", "1. FC Oak"]


def test_several_columns_need_a_header():
    with pytest.raises(BadInput, match="club"):
        read("Ash\tnorth\nElm\tsouth")
