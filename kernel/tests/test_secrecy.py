"""Secrets in a kernel's environment."""

import json

import pytest

ENVIRONMENT = {
    "AZURE_OPENAI_KEY": "open-sesame\U0001f600!",
    "DATABASE_URL": "postgresql://ann:Zq81/xv7@db.example.org:5432/sales",
    "PGPASSWORD": "postgres",
    "SECRET_NAME": "prod-warehouse",
    "DB_HOST": "db.example.org",
}
# The page's tests recognise the same outline.
KEY = {"start": "op", "length": 13, "checksum": 11818979057805}


@pytest.mark.parametrize(
    ("fixture", "assignment"),
    [("python_kernel", "import os; os.environ[{}] = {}"), ("r_kernel", "Sys.setenv({} = {})")],
)
@pytest.mark.parametrize("r_process", ["C.UTF-8"], indirect=True)
def test_secrets_are_outlined_and_never_sent(request, r_process, fixture, assignment):
    kernel = request.getfixturevalue(fixture)
    before = kernel.call("variables.summarize")["secrets"]
    for pair in ENVIRONMENT.items():
        kernel.run(assignment.format(*(json.dumps(text, ensure_ascii=False) for text in pair)))
    added = [one for one in kernel.call("variables.summarize")["secrets"] if one not in before]
    assert KEY in added
    assert sorted((one["start"], one["length"]) for one in added) == [("Zq", 8), ("op", 13)]
