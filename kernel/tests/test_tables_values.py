"""Numbers, dates, codes and missing values."""

import pytest
from kernel.tests.tables_support import read
from pandas import Timestamp


def column(tmp_path, cells, sep=";", **options):
    rows = "".join(f'row {at}{sep}"{cell}"\n' for at, cell in enumerate(cells))
    return read(tmp_path, f"label{sep}x\n{rows}", **options)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "7"], [1234.5, 7]),
        (["1.234,5", "-0,25"], [1234.5, -0.25]),
        (["1 234,5", "7"], [1234.5, 7]),
        (["1\xa0234,5", "1\u202f000"], [1234.5, 1000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567", "890"], [1234567, 890]),
        (["1.234.567", "890"], [1234567, 890]),
        (["0,125", "1,500"], [0.125, 1.5]),
        (["$1,200.50", "-$3.00", "($4.50)"], [1200.5, -3, -4.5]),
        (["12,50 €", "1.000,00 €", "-"], [12.5, 1000, None]),
        ([" $   12.50 ", " $ (4.00)"], [12.5, -4]),
        (["12.5%", "7 %"], [12.5, 7]),
        (["−3.5", " 4.5-", "１２"], [-3.5, -4.5, 12]),
        (["96.5 p", ": ", "146.5 "], [96.5, None, 146.5]),
        (["96 bep", ": c", "1,5 e"], [96, None, 1.5]),
        (["1,200.5*", "7", "3 [r]", "4(p)"], [1200.5, 7, 3, 4]),
        (["1,5E-3", "2E2"], [0.0015, 200]),
        (["1", "..", "n.a.", "#DIV/0!", " ", "(D)", "2"], [1, None, None, None, None, None, 2]),
    ],
)
def test_reads_numbers_as_they_are_written(tmp_path, cells, values):
    assert column(tmp_path, cells).columns["x"] == values


@pytest.mark.parametrize(
    "cells",
    [
        ["01234", "98765"],
        ["12345678901234567890", "1"],
        ["+4420000000", "+3310000000"],
        ["2310009E13", "1700012E04"],
        ["NA", "DE", "FR"],
        ["NA", "EMEA", "APAC"],
        ["None", "Mild", "Severe"],
        ["1", "2", "X", "Y"],
        ["-", "+", "-"],
        ["1.2.10", "1.3.11"],
        ["10.0.0.1", "192.168.100.200"],
        ["$5", "€5"],
        ["5 kg", "7 kg"],
        ["5.5 s", "7 s"],
        ["12", "12 b", "3 c"],
        ["1.5 bn", "700"],
        ["120.50", "45.00 cr"],
        ["5.00", "12.50 usd", "13.00 eur"],
        ["3*", "4*"],
    ],
)
def test_keeps_text_that_only_looks_like_something_else(tmp_path, cells):
    assert column(tmp_path, cells).columns["x"] == cells


@pytest.mark.parametrize("cells", [["red", "NA"], ["M", "NA"], ["YES", "NA"], ["5", "NA"]])
def test_na_is_missing_where_it_does_not_fit_in(tmp_path, cells):
    assert column(tmp_path, cells).columns["x"][1] is None


def test_a_mark_counts_only_in_the_columns_where_it_means_missing(tmp_path):
    result = read(tmp_path, "iso,strand,n\nNA,-,-\nDE,+,NA\n,+,3\nFR,-,4\n")

    assert result.columns == {
        "iso": ["NA", "DE", None, "FR"],
        "strand": ["-", "+", "+", "-"],
        "n": [None, None, 3, 4],
    }


def test_thousands_points_spare_dates_and_other_columns(tmp_path):
    text = "day;sum;rate;version\n01.02.2024;1.234,5;0.5;1.2.3\n03.04.2024;7,5;1.25;2.0\n"

    assert read(tmp_path, text).columns == {
        "day": ["01.02.2024", "03.04.2024"],
        "sum": [1234.5, 7.5],
        "rate": [0.5, 1.25],
        "version": ["1.2.3", "2.0"],
    }


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-01-31", "2024-01-31"),
        ("31/01/2024", "2024-01-31"),
        ("1/31/2024 2:05 PM", "2024-01-31 14:05"),
        ("31.01.2024 14:05:09", "2024-01-31 14:05:09"),
        ("31-Jan-24", "2024-01-31"),
        ("January 31, 2024", "2024-01-31"),
        ("2024-01-31 14:05:00 UTC", "2024-01-31 14:05Z"),
        ("2024年1月31日", "2024-01-31"),
        ("2024-01-31T14:05:00+01:00", "2024-01-31 13:05Z"),
    ],
)
def test_reads_dates(tmp_path, cell, moment):
    assert column(tmp_path, [cell, "-", cell]).columns["x"][:2] == [Timestamp(moment), None]


def test_leaves_an_ambiguous_day_and_month_to_the_user(tmp_path):
    cells = ["01/02/2024", "03/04/2024"]
    result = column(tmp_path, cells)

    assert result.columns["x"] == cells
    assert "ambiguous (%d/%m/%Y or %m/%d/%Y)" in result.doubts
    assert column(tmp_path, cells, dayfirst=True).columns["x"][0] == Timestamp("2024-02-01")
    assert column(tmp_path, cells, date_format="%m/%d/%Y").columns["x"][0].month == 1


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (["1,234", "567"], "'1,234' in 'x' is ambiguous"),
        (["1.234", "2.500"], "'1.234' in 'x' is ambiguous"),
        (["1", "2", "about 3"], "mixes numbers with text, such as 'about 3'"),
        (["1.5", "2,5"], "no one valid form"),
        (["2024-02-30", "2024-01-01"], "no one valid form"),
        (["5 kg", "7 kg"], "numbers with units"),
        (["96.5 p", "7 e", "1"], "flags 'e', 'p' after numbers are dropped, in 'x'"),
        (["4", "-999"], "-999 in 'x' may mean missing"),
    ],
)
def test_says_what_is_in_doubt(tmp_path, cells, doubt):
    assert doubt in column(tmp_path, cells).doubts


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1,234", "567"], {"decimal": ","}, [1.234, 567]),
        (["1.234", "2.500"], {"thousands": "."}, [1234, 2500]),
        (["007", "010"], {"dtype": {"x": "int64"}}, [7, 10]),
        (["1,5", "2"], {"dtype": "str"}, ["1,5", "2"]),
        (["NA", "DE"], {"keep_default_na": True}, [None, "DE"]),
        (["4", "-999", "-"], {"na_values": [-999, "-"]}, [4, None, None]),
        (["2024-01-31"], {"parse_dates": False}, ["2024-01-31"]),
        (["20240131"], {"parse_dates": ["x"]}, [Timestamp("2024-01-31")]),
    ],
)
def test_options_override_a_columns_type(tmp_path, cells, options, values):
    assert column(tmp_path, cells, **options).columns["x"] == values


@pytest.mark.parametrize("name", ['a"]; 1/0 #', "{df} {0}", "back\\slash\\", "it's\n\"", "\\N{x}"])
def test_names_are_data_and_never_code(tmp_path, name):
    quoted = name.replace('"', '""')

    assert read(tmp_path, f'n,"{quoted}"\n1,$5\n2,$6\n').columns[name] == [5, 6]


def test_unwraps_codes_that_were_shielded_from_excel(tmp_path):
    assert read(tmp_path, 'n,zip\n1,="01234"\n2,="00501"\n').columns["zip"] == ["01234", "00501"]


@pytest.mark.parametrize(
    ("cells", "sep"),
    [(["55,457", "3,100"], ","), (["1,234", "567"], "\t"), (["$1,234", "$2,500"], "|")],
)
def test_has_no_doubt_about_plain_thousands(tmp_path, cells, sep):
    result = column(tmp_path, cells, sep)

    assert result.columns["x"][0] > 1000
    assert result.doubts == ""


def test_reads_flagged_years_under_a_combined_key(tmp_path):
    text = (
        "freq,unit,geo\\TIME_PERIOD\t2021 \t2022 \t2023 \n"
        "A,PC,AT\t96.5 \t: \t99.1 p\nA,PC,BE\t101 b\t146.5 \t98 p\nA,PC,BG\t: c\t7 \t1.5 ep\n"
    )
    years = read(tmp_path, text).frame[["2021", "2022", "2023"]]

    assert years.sum().tolist() == pytest.approx([197.5, 153.5, 198.6])


def test_reports_the_spaces_that_a_code_keeps_and_a_number_loses(tmp_path):
    result = read(tmp_path, "town;code;size\nAglie; 001 ; 12 \nAirasca; 002 ; 7 \n")

    assert result.columns["code"] == [" 001 ", " 002 "]
    assert "spaces around them, in 'code'." in result.doubts
