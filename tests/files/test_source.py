import codecs

import pytest

from domain.errors import BadInput
from season.files.source import Upload, read_text

WESTERN = [
    "München",
    "São Paulo",
    "Conceição",
    "CONCEIÇÃO",
    "Málaga",
    "Köln",
    "Größe",
    "Saint-Étienne",
    "Jyväskylä",
    "Häämäki",
    "Bodø",
    "Århus",
    "Peñarol",
    "Muñóz",
    "Liège",
    "Régis",
    "L’Équipe",
    "Víðir",
    "Þór",
    "Café",
    "à la",
    "5 €",
    "Atlético – Grêmio",
    "“Red”",
    "Nîmes",
    "1º de Maio",
]
CHINESE = [
    "龙",
    "草帽",
    "学校",
    "联通",
    "A队",
    "FC龙",
    "中",
    "1.2亿",
    "3500万",
    "俱樂部",
    "東海",
    "王鑫",
    "张玥",
    "麒麟",
    "饕餮",
    "红发（二队）",
    "Team王",
    "𠮷田",
    "魑魅魍魉",
    "皇马B",
]


def read(data: bytes, encoding=None) -> str:
    return read_text(Upload("t.txt", data), 10_000, encoding)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", name) for name in WESTERN] + [("gb18030", name) for name in CHINESE]
)
def test_one_name_is_enough_to_tell_the_encoding(encoding, name):
    text = f"club,name\r\na,{name}\r\n"
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["草帽一号", "é", "Сила", "Ωμέγα", "🏴‍☠️"])
def test_unicode_reads_with_or_without_a_mark(encoding, name):
    assert read(f"club\n{name}\n".encode(encoding)) == f"club\n{name}\n"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Спартак\nЗенит\nДинамо Москва"),
        ("shift_jis", "さくら\nドラゴンズ"),
        ("big5", "中華台北\n大同\n天下"),
    ],
)
def test_another_encoding_needs_the_option(encoding, names):
    data = f"club\n{names}\n".encode(encoding)
    with pytest.raises(BadInput, match=r"line 2: .*--encoding"):
        read(data)
    assert read(data, encoding) == f"club\n{names}\n"


def test_a_mix_of_encodings_is_refused_at_its_line():
    with pytest.raises(BadInput, match="line 3: the file is UTF-8 in part"):
        read("club\nKöln\n".encode() + "München\n".encode("cp1252"))


def test_one_utf8_line_among_chinese_ones_is_refused():
    with pytest.raises(BadInput, match="UTF-8 in part"):
        read("红发海贼团\n".encode("gb18030") * 20 + "草帽\n".encode())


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
