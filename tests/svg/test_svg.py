from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from season.svg.elements import Element, printable, shortened, text_width


@given(st.text(st.characters()) | st.text("<>&\"']]\0\r\n\ud800\uffff\u202e伟"))
def test_any_text_stays_text(text):
    read = ElementTree.fromstring(str(Element("text", text, data_name=text)).encode())
    assert not len(read)
    assert (read.text or "") == read.get("data-name") == printable(text)
    assert len(printable(text)) == len(text)


def test_only_control_characters_are_changed():
    assert printable("<伟大 & 'x'>\n\0\u202e") == "<伟大 & 'x'>␊␀\ufffd"


def test_attribute_names_and_missing_parts():
    assert str(Element("g", None, class_="a", font_size=3, fill=None)) == '<g class="a" font-size="3"/>'


def test_a_chinese_character_is_as_wide_as_it_is_high():
    assert text_width("伟大航路，", 20) == 100
    assert text_width("e\u0301") == text_width("e")


def test_long_text_is_cut_to_fit():
    assert shortened("伟大航路", 40, 10) == "伟大航路"
    assert shortened("伟大航路", 39, 10) == "伟大…"
    assert len(shortened("e" + "\u0301" * 100_000, 50)) <= 51
