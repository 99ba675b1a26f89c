import codecs

import pytest

from domain.errors import BadInput
from season.files.source import decode, read_text


def read(data: bytes, encoding=None) -> str:
    return decode(data, "t.txt", encoding)[0]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "München São_Paulo L’Équipe"),
        ("gb18030", "草帽海贼团 红发（二队） 𠮷田"),
        ("cp949", "서울 부산갈매기"),
        ("cp1251", "Спартак Зенит"),
        ("cp932", "さくら ドラゴンズ"),
        ("big5", "中華台北 大同 天下"),
    ],
)
def test_what_excel_saves_in_each_country_needs_no_option(encoding, names):
    text = "\r\n".join(["club", *names.split()])
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["草帽一号", "é", "Сила", "Ωμέγα", "🏴‍☠️"])
def test_unicode_reads_as_it_is(encoding, name):
    assert read(f"club\n{name}\n".encode(encoding)) == f"club\n{name}\n"


@pytest.mark.parametrize(
    ("encoding", "name"), [("mac_roman", "Köln"), ("cp850", "Köln"), ("gb18030", "龙"), ("utf-16-le", "龙")]
)
def test_the_option_settles_what_cannot_be_told(encoding, name):
    assert read(f"club\n{name}\n".encode(encoding), encoding) == f"club\n{name}\n"


def test_text_that_is_not_in_the_encoding_given_is_refused_at_its_line():
    with pytest.raises(BadInput, match="line 3: this is not utf-8 text"):
        read("club\nKöln\n".encode() + "München\n".encode("cp1252"), "utf-8")


def test_a_mark_outranks_the_option():
    assert read(codecs.BOM_UTF8 + "龙".encode(), "gb18030") == "龙"


@pytest.mark.parametrize("encoding", ["klingon", "hex", "rot13"])
def test_an_unknown_encoding_is_named(encoding):
    with pytest.raises(BadInput, match=f"--encoding '{encoding}' is not known"):
        read(b"club", encoding)


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 1025)
    (tmp_path / "png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    causes = {"none": "no such file", "": "folder", "big": "limit of 1 KiB", "png": "not a text file"}
    for name, cause in causes.items():
        with pytest.raises(BadInput, match=cause):
            read_text(tmp_path / name, 1024)
    assert read_text(tmp_path / "big", 1025) == "x" * 1025
