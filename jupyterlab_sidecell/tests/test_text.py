import pytest

from jupyterlab_sidecell.text import NotTextError, decode

UNICODE = "# Style\nRevenue → 売上, in €\n"
LEGACY = {
    "cp1252": "Größe in €, naïve “quotes”\nCafé\n",
    "cp1250": "miasto;n\nŁódź;1\n",
    "cp1251": "Подписывайте оси графиков и указывайте единицы измерения.\n",
    "cp932": "グラフには必ず軸のラベルと単位を付けてください。\n",
    "cp949": "그래프에는 반드시 축 이름과 단위를 표시하세요.\n",
    "gb18030": "图表必须标明坐标轴的名称和单位，不要删除任何数据。\n",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "text", "bom"),
    [
        *[(name, UNICODE, bom) for name in ("utf-8", "utf-16-le", "utf-16-be") for bom in (0, 1)],
        ("utf-32-le", UNICODE, 1),
        *[(name, text, 0) for name, text in LEGACY.items()],
    ],
)
def test_a_saved_file_is_read_and_written_back_unchanged(encoding, text, bom, newline):
    data = ("\ufeff" * bom + text.replace("\n", newline)).encode(encoding)
    found = decode(data)
    assert (found.text, found.encoding, found.newline) == (text, encoding, newline)
    assert found.encode(found.text) == data


@pytest.mark.parametrize("text", ["plain", "\x1b[31mred\x1b[0m\n" * 9, "a,b\n1,2\n\x1a"])
def test_ascii_is_utf8_so_that_a_write_can_add_any_character(text):
    found = decode(text.encode())
    assert (found.text, found.encoding) == (text, "utf-8")


@pytest.mark.parametrize("form", ["Item,{}\nApple,1.5\n", "name;n\r\n{};1\r\n", "{}"])
@pytest.mark.parametrize(
    "words",
    [
        "Price (£)",
        "Cost in £",
        "£5,£12.50",
        "°C, µm",
        "µg/m³",
        "m²,m³",
        "© 2024",
        "5 × 3",
        "Ø",
        "½",
    ],
)
def test_a_few_western_signs_are_not_taken_for_foreign_letters(form, words):
    found = decode(form.format(words).encode("cp1252"))
    assert words in found.text


def test_a_declared_encoding_counts():
    text = "#!/bin/python\n# coding: cp1251\nunit = 'г'\n"
    assert decode(text.encode("cp1251")).text == text


def test_a_letter_far_into_the_file_decides():
    text = "plain words\n" * 50_000 + "Größe der Straße"
    assert decode(text.encode("cp1252")).text == text


def test_a_sample_may_end_within_a_character():
    assert decode("売上と利益".encode()[:-1], whole=False).text == "売上と利"


def test_mixed_line_ends_survive():
    found = decode(b"a\r\nb\nc\r\n")
    assert found.encode(found.text) == b"a\r\nb\nc\r\n"


def test_an_empty_file_is_text():
    assert decode(b"").text == ""


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"\0\0\0\1Bud1\0\0",
        b"\1\2\3\4" * 9,
        b"\xff\xfea\0b",
        b"%PDF-1.4\n%\xe2\xe3\n",
    ],
)
def test_binary_data_is_refused(data):
    with pytest.raises(NotTextError):
        decode(data)
