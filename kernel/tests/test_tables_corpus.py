import json
import os
from pathlib import Path

import pandas as pd
import pytest
from kernel.tests.tables_support import read_file

TABLES = Path(os.environ.get("SIDECELL_CORPUS", "")) / "tables"
EXPECTED = (
    json.loads((TABLES / "expected.json").read_text("utf-8"))["files"]
    if "SIDECELL_CORPUS" in os.environ
    else []
)
HAS_TYPE = {
    "integer": pd.api.types.is_integer_dtype,
    "float": pd.api.types.is_float_dtype,
    "text": lambda column: pd.api.types.infer_dtype(column) == "string",
    "list": pd.api.types.is_object_dtype,
}


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda entry: entry["file"])
def test_reads_a_published_table_as_expected(expected):
    path = TABLES / expected["file"]
    result = read_file(path)
    sheet = expected["options"].get("sheet_name")
    if sheet and "sheet_name" in result.code and f'sheet_name="{sheet}"' not in result.code:
        assert repr(sheet) in result.doubts
        result = read_file(path, sheet_name=sheet)

    optional = expected.get("optional_columns", [])
    assert list(result.frame) == [name for name in expected["columns"] if name not in optional]
    assert len(result.frame) == expected["rows"]
    for check in expected["checks"]:
        value = result.columns[check["column"]][check["row"]]
        assert (list(value) if check.get("type") == "list" else value) == check["value"]
        assert "type" not in check or HAS_TYPE[check["type"]](result.frame[check["column"]])
