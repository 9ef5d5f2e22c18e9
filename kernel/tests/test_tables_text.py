"""Delimited text: encodings, separators, and where the table lies."""

import gzip

import pytest
from kernel.tests.tables_support import read

PLAIN = {"city": ["Oslo", "Lima", "Pune"], "sold": [12, 7, 30], "price": [1.5, 2.25, 9.0]}
ROWS = "Oslo,12,1.5\nLima,7,2.25\nPune,30,9.0\n"
TABLE = "city,sold,price\n" + ROWS


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((name, "Łódź 東京") for name in ("utf-8-sig", "utf-16", "utf-32")),
        *((f"utf-{bits}-{end}", "Łódź 東京") for bits in (16, 32) for end in ("le", "be")),
        ("cp1252", "Café"),
        ("cp1252", "Müller Straße"),
        ("cp1252", "São João"),
        ("cp1252", "Tromsø Ålesund"),
        ("cp1252", "it’s – 5€"),
        ("cp1250", "Łódź Gdańsk Wrocław"),
        ("cp1250", "Plzeň České Budějovice"),
        ("cp1250", "Győr Pécs Hódmezővásárhely"),
        ("iso8859-2", "Śląsk Częstochowa Łódź"),
        ("cp1254", "İstanbul Şanlıurfa Muğla"),
        ("cp1257", "Rīga Liepāja Jēkabpils"),
        ("cp1251", "Москва"),
        ("cp1251", "Київ Львів"),
        ("koi8-r", "Москва Казань"),
        ("cp1253", "Αθήνα Θεσσαλονίκη"),
        ("cp1255", "ירושלים חיפה"),
        ("cp1256", "القاهرة الرياض"),
        ("cp874", "กรุงเทพมหานคร เชียงใหม่"),
        ("cp932", "東京都 さいたま"),
        ("euc_jp", "東京都 さいたま"),
        ("gbk", "北京 上海 广州"),
        ("big5", "臺北市 高雄市"),
        ("cp949", "서울 부산 대구"),
    ],
)
def test_finds_the_encoding(tmp_path, encoding, words):
    rows = "".join(f"{word},{number}\n" for number, word in enumerate(words.split()))

    assert read(tmp_path, f"name,n\n{rows}".encode(encoding)).columns["name"] == words.split()


def test_names_a_guessed_encoding_with_words_to_judge_it_by(tmp_path):
    content = ("name,n\n" + "plain,1\n" * 20 + "Łódź,2\n").encode("cp1250")

    guessed = read(tmp_path, content)
    assert "cp1250 is a guess" in guessed.doubts
    assert guessed.doubts.endswith("set the option encoding: Łódź")
    chosen = read(tmp_path, content, encoding="cp1252")
    assert (chosen.columns["name"][-1], chosen.doubts) == ("£ódŸ", "")


def test_finds_the_encoding_inside_a_compressed_file(tmp_path):
    content = gzip.compress("name,n\nМосква,1\nКазань,2\n".encode("cp1251"))

    assert read(tmp_path, content, "a.csv.gz").columns["name"] == ["Москва", "Казань"]


def test_a_given_encoding_reads_past_a_stray_byte(tmp_path):
    result = read(tmp_path, "name,n\nZoë,1\nÅsa,2\n".encode() + b"x\xff,3\n", encoding="utf-8")

    assert result.columns["name"] == ["Zoë", "Åsa", "x\ufffd"]
    assert "not valid utf-8" in result.doubts


@pytest.mark.parametrize(
    "text",
    [
        *(TABLE.replace(",", sep) for sep in (";", "\t", "|", " ", "   ", ", ", " | ", ":", "^")),
        *(TABLE.replace("\n", end) for end in ("\r", "\r\n", "\r\r\n", ",\n", "\n\n")),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", " ").replace(".", ","),
        "sep=;\n" + TABLE.replace(",", ";"),
        "city,sold,price\n" + ROWS.replace("\n", ",\n"),
        "city,sold,price,,\n" + ROWS,
        "'city','sold','price'\n'Oslo',12,1.5\n'Lima',7,2.25\n'Pune',30,9.0\n",
        "# city sold price\n" + ROWS.replace(",", " "),
        "|city|sold|price|\n|:--|--:|---|\n|Oslo|12|1.5|\n|Lima|7|2.25|\n|Pune|30|9.0|\n",
        ",,,\n,city,sold,price\n,Oslo,12,1.5\n,Lima,7,2.25\n,Pune,30,9.0\n,,,\n",
        TABLE + "\x1a",
        "% made by a solver\n% city sold price\n" + ROWS.replace(",", " "),
        TABLE.replace(",", "::"),
        "# a logger, v2\n#\n#  city  sold  price\n" + ROWS.replace(",", "  "),
    ],
)
def test_reads_the_same_table_however_it_is_delimited(tmp_path, text):
    assert read(tmp_path, text).columns == PLAIN


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Sales, by city\n\n" + TABLE, "Sales | by city"),
        ("Sales,,\n,,\n" + TABLE, "Sales"),
        (("Sales,,\n,,\n" + TABLE).replace("\n", "\r"), "Sales"),
        ("Exported,2024-03-01\nRows,3\n" + TABLE, "Exported"),
        ("Probe,A\nGain,2\nMode,fast\nLamp,on\nSlit,5\n\n" + TABLE, "Probe"),
        ("# one, two, three\n" + TABLE, "# one"),
        (",Amounts,\n" + TABLE, "Amounts"),
        ("city,sold,price\n,pcs,EUR\n" + ROWS, "pcs | EUR"),
        ("city,sold,price\n[-],[1],[€/kg]\n" + ROWS, "[€/kg]"),
        (TABLE.replace("Lima", "# checked twice\nLima"), "checked twice"),
        (TABLE.replace("Lima", "city,sold,price\nLima"), "city | sold"),
        (TABLE.replace("Lima", ",,\nLima"), "empty rows"),
        (TABLE + "Total,49,12.75\n", "Total | 49"),
        (TABLE + ",49,12.75\n", "49"),
        (TABLE + "\nSumme,49,\n\n* provisional\n", "Summe"),
        (TABLE + "Source: a, b, c, d, e\n", "Source"),
        (TABLE + "Source: Census, 2020\n", "Census | 2020"),
        (TABLE + "\nMean,16.3,4.25\nSD,12,4\n", "Mean"),
        ("city,sold,price\n,How many?,How much?\n" + ROWS, "How many?"),
        (TABLE.replace("Lima", "#checked\nLima"), "#checked"),
        (TABLE + "(3 rows)\n", "3 rows"),
        (TABLE + 'Note: "open" question\n', "Note"),
    ],
)
def test_skips_what_is_not_data_and_says_so(tmp_path, text, skipped):
    result = read(tmp_path, text)

    assert result.columns == PLAIN
    assert skipped in result.found


@pytest.mark.parametrize("last", ["Riga,,", "Riga", "Total Wine,5,1.0", "#1,5,1.0", ",5,1.0"])
def test_keeps_a_last_row_that_is_data(tmp_path, last):
    assert len(read(tmp_path, f"{TABLE}{last}\n").frame) == 4


def test_the_code_still_reads_a_file_that_has_grown(tmp_path):
    code = read(tmp_path, TABLE + "Total,49,12.75\n").code
    (tmp_path / "table.csv").write_text(TABLE + "Riga,1,1.0\nTotal,50,13.75\n")
    scope = {}
    exec(code, scope)

    assert scope["df"]["city"].tolist() == ["Oslo", "Lima", "Pune", "Riga"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2021,2022\nA,5,6\nB,7,8\n", ["land", "2021", "2022"]),
        ("land,2021\nA,5\nB,7\n", ["land", "2021"]),
        (",a,b\nx,u,v\ny,w,z\n", ["Unnamed: 0", "a", "b"]),
        (",0,1\n0,5,6\n1,7,8\n", ["Unnamed: 0", "0", "1"]),
        ("#,name\n1,a\n2,b\n", ["#", "name"]),
        ("name,age\nBo,young\nAl,3\nCy,4\n", ["name", "age"]),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 4\n', ["row_name", "a", "b"]),
        (",In,,Out,\nday,n,kg,n,kg\nMo,1,2,3,5\n", ["day", "In n", "In kg", "Out n", "Out kg"]),
        ("land,Sales,\n,2021,2022\nA,5,6\nB,7,9\n", ["land", "Sales 2021", "Sales 2022"]),
        ("a,b\n", ["a", "b"]),
        (
            "Rows,2,checked\nlatitude,longitude,n\n1.5,2.5,3\n4.5,5.5,6\n",
            ["latitude", "longitude", "n"],
        ),
        ("Rows,3\nid,n\n7,3\n9,6\n4,1\n", ["id", "n"]),
        (",a,a,b\n,mean,sd,mean\nx,1,5,2\ny,3,2,4\n", ["Unnamed: 0", "a mean", "a sd", "b mean"]),
        (
            "Title,Run\nUser,lab\nPoints,3\nnm,abs\n400,0.1\n401,0.2\n402,0.4\n403,1\n",
            ["nm", "abs"],
        ),
    ],
)
def test_finds_the_names(tmp_path, text, names):
    assert list(read(tmp_path, text).frame) == names


def test_does_not_take_data_for_names(tmp_path):
    result = read(tmp_path, ROWS)

    assert result.columns == dict(enumerate(PLAIN.values()))
    assert "looks like data" in result.doubts


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("full name\nAda King\nAl Roe\nBo Lind\n", ["Ada King", "Al Roe", "Bo Lind"]),
        ("remark\nfine, thanks\nlate\nok\n", ["fine, thanks", "late", "ok"]),
        ("weight\n1,5\n2,25\n3\n", [1.5, 2.25, 3]),
        ("time\n10:15\n11:30\n", ["10:15", "11:30"]),
        ("url\nhttp://a/b;c\nhttp://d\nhttp://e\n", ["http://a/b;c", "http://d", "http://e"]),
        ("4\n5\n", [4, 5]),
    ],
)
def test_does_not_split_a_single_column(tmp_path, text, values):
    assert list(read(tmp_path, text).columns.values()) == [values]


def test_keeps_and_reports_ragged_rows(tmp_path):
    result = read(tmp_path, "a,b,c\nx,1,2,9\ny,3\nz,4,5\nw,6,7\n")

    assert result.columns["a"] == ["x", "y", "z", "w"]
    assert result.columns["extra_1"] == [9, None, None, None]
    assert "More fields than names in row 2" in result.doubts
    assert "Too few fields in row 3" in result.doubts


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('n,t\n1,"a \\"b\\", c"\n2,d\n', ['a "b", c', "d"]),
        ('n\tt\n1\t"open\n2\tb\n3\tc\n', ['"open', "b", "c"]),
        ('n,t\n1,5" disk\n2,"a,b"\n', ['5" disk', "a,b"]),
        ("n,t\n1,'t Zand\n2,'s Gravenhage\n", ["'t Zand", "'s Gravenhage"]),
    ],
)
def test_reads_odd_quoting(tmp_path, text, values):
    assert read(tmp_path, text).columns["t"] == values


def test_takes_the_largest_table_and_points_to_the_others(tmp_path):
    text = TABLE + "\nStaff\nteam,size\nred,4\nblue,5\n"
    result = read(tmp_path, text)

    assert result.columns == PLAIN
    assert "skiprows=6" in result.doubts
    assert read(tmp_path, text, skiprows=6).columns == {"team": ["red", "blue"], "size": [4, 5]}


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({"skipfooter": 0}, (4, 3)),
        ({"skipfooter": 2}, (2, 3)),
        ({"nrows": 2}, (2, 3)),
        ({"header": None}, (4, 3)),
        ({"header": 1}, (3, 3)),
        ({"skiprows": 1}, (3, 3)),
        ({"skiprows": [0, 2]}, (3, 3)),
        ({"usecols": ["city"]}, (3, 1)),
        ({"names": ["a", "b", "c"]}, (3, 3)),
        ({"sep": ";"}, (5, 1)),
    ],
)
def test_options_override_what_is_detected(tmp_path, options, shape):
    assert read(tmp_path, f"Sales\n{TABLE}Total,49,12.75\n", **options).frame.shape == shape


def test_reads_lined_up_text_with_an_empty_field(tmp_path):
    text = (
        "site      high  rain\nOld Mill   120  33.5\nPeak            20.0\nLow End      3  10.1\n"
    )

    assert read(tmp_path, text).columns == {
        "site": ["Old Mill", "Peak", "Low End"],
        "high": [120, None, 3],
        "rain": [33.5, 20, 10.1],
    }


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("land,n\nA,120\nB,45\nC,300\nWorld,465\n", "is the sum of the others"),
        ("land,n\nA,1\nTotal,1\nB,4\nTotal,4\n", "Totals are among the data (rows 3, 5)"),
        ('"a,b"\n"1,x"\n"2,y"\n', "Each cell holds a whole row"),
    ],
)
def test_points_out_rows_that_it_keeps_but_doubts(tmp_path, text, doubt):
    assert doubt in read(tmp_path, text).doubts


DAYS = ["2024-01-02", "2024-01-03", "2024-01-04", "2024-01-05"]
SERIES = "".join(f"{day},{at}.5,{at + 7}\n" for at, day in enumerate(DAYS))
NINE_FACTS = (
    "Unit,000,Percent\nSeries Type,Trend,Trend\nData Type,STOCK,RATIO\nFrequency,Month,Month\n"
    "Collection Month,1,1\nSeries Start,1978-02-01,1978-02-01\nSeries End,2024-01-05,2024-01-05\n"
    "No. Obs,552,552\nSeries ID,A1L,A2T\n"
)


@pytest.mark.parametrize(
    ("top", "names", "told"),
    [
        ("Price,Close,Open\nTicker,ACME,ACME\nDate,,\n", ["Date", "Close", "Open"], "ACME"),
        ("Price,Close,Close\nTicker,AB,CD\nDate,,\n", ["Date", "Close AB", "Close CD"], "joined"),
        ("Price,Close,Open\nTicker,ACME,ACME\n\nDate,,\n", ["Date", "Close", "Open"], "ACME"),
        ("Ticker,AB,AB\nPrice,Low,High\nDate,,\n", ["Date", "Low", "High"], "AB"),
        ("Field,Low,High\nVenue,XLON,XLON\nas of,,\n", ["as of", "Low", "High"], "XLON"),
        (",Employed,Rate\n" + NINE_FACTS, ["Unnamed: 0", "Employed", "Rate"], "A2T"),
        (NINE_FACTS + "Date,Employed,Rate\n", ["Date", "Employed", "Rate"], "A2T"),
        ("Station,Oslo,Bodø\nHeight,94,11\nDate,rain,sun\n", ["Date", "rain", "sun"], "Bodø"),
        ("Date,a,b\nLatitude,59.9,67.3\nDecimals,1,0\n", ["Date", "a", "b"], "67.3"),
        (
            "Title,GDP,CPI\nCDID,AB,CD\nPreUnit,£,\nRelease date,13-02-2024,13-02-2024\n"
            "Next release,May,May\nImportant notes,,\n",
            ["Title", "GDP", "CPI"],
            "CDID",
        ),
        (
            "F1 RATES\nTitle,Cash,Bills\nUnits,Per cent,Per cent\n\n\nSource,Bank,Exchange\n"
            "Publication date,2024-02-01,2024-02-01\nSeries ID,F1,F2\n",
            ["Title", "Cash", "Bills"],
            "Exchange",
        ),
    ],
)
def test_facts_around_the_names_are_not_data(tmp_path, top, names, told):
    result = read(tmp_path, top + SERIES + "Source: invented\n")

    assert list(result.frame) == names
    assert [str(day.date()) for day in result.frame.iloc[:, 0]] == DAYS
    assert result.frame.iloc[:, 1:].sum().tolist() == [8, 34]
    assert told in result.found


def test_a_first_row_of_bounds_is_data(tmp_path):
    rows = "".join(f"{number},1.5,2.5\n" for number in range(1, 7))
    result = read(tmp_path, "sample,lead,zinc\nBlank,<0.1,<0.1\n" + rows)

    assert (list(result.frame), len(result.frame)) == (["sample", "lead", "zinc"], 7)


@pytest.mark.parametrize(
    "top",
    [
        "Title,GDP\nCDID,ABMI\nUnit,m\nRelease date,13-02-2024\nNext release,May\nNotes,\n",
        ",GDP\n" + "".join(line.rpartition(",")[0] + "\n" for line in NINE_FACTS.splitlines()),
        "Source,Bank\nUnit,m\nperiod,GDP\n",
    ],
)
@pytest.mark.parametrize("keys", [DAYS, ["2020 Q1", "2020 Q2", "2020 Q3", "2020 Q4"]])
def test_finds_the_name_of_a_lone_series_among_its_facts(tmp_path, top, keys):
    result = read(tmp_path, top + "".join(f"{key},1.5\n" for key in keys))

    assert result.columns["GDP"] == [1.5] * 4


@pytest.mark.parametrize(
    "text",
    [
        "age,n,m\nUnder 1,5,6\n1,7,8\n2,9,3\n3,4,4\n",
        "year,n,m\nMen,,\n2020,7,8\nWomen,,\n2020,4,4\n",
        "role,n,m\nSource,5,6\nSink,7,8\nPipe,9,3\nUnit,4,4\n",
        "name,n,m\nBo,absent,absent\nAl,7,8\nCy,9,3\nDi,4,4\n",
        "source,n,m\nweb,5,6\nmail,7,8\nshop,9,3\nfair,4,4\n",
        "id,n,m\n7,5,6\n3,7,8\n9,9,3\n4,4,4\n",
    ],
)
def test_rows_of_data_are_not_taken_for_facts(tmp_path, text):
    assert read(tmp_path, text).frame.shape == (4, 3)


@pytest.mark.parametrize(
    "last", ["Source;Statistics office", "Quelle;Amt\nStand;31.12.2023", "Last update;2024-01-31"]
)
@pytest.mark.parametrize("more", ["", ";7"])
def test_a_fact_below_the_data_is_not_data(tmp_path, last, more):
    rows = "".join(f"{row}{more}\n" for row in ["A;1,5", "B;2,25", "C;3"])
    result = read(tmp_path, f"land;rate{more and ';n'}\n{rows}{last}\n")

    assert result.columns["rate"] == [1.5, 2.25, 3]


@pytest.mark.parametrize("last", ["Total,184.6,101", "TOTAL,400,120", "Somme,5,1"])
def test_keeps_a_last_row_that_is_only_named_like_a_total(tmp_path, last):
    result = read(tmp_path, f"firm,sales,staff\nShell,261.5,93\nBP,157.7,66\nEni,77,32\n{last}\n")

    assert len(result.frame) == 4
    assert "no sum of the others" in result.doubts


@pytest.mark.parametrize(
    "rows",
    [
        "A,33.3,2\nB,33.3,4\nC,33.3,9\nTotal,100,5",
        "A,10,2\nB,(D),4\nC,30,9\nTotal,75,5",
        "A,10,2\nB,20,4\nC,30,9\nGrand total,20,5",
        "A,10,2\nB,20,4\nC,30,9\n\nTotal,20,5",
    ],
)
def test_drops_a_total_that_is_not_an_exact_sum(tmp_path, rows):
    assert read(tmp_path, f"k,a,b\n{rows}\n").columns["k"] == ["A", "B", "C"]
