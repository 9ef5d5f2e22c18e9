import os

import pytest

from jupyterlab_sidecell.secrecy import is_secret_name

FILES = {
    ".pgpass": "# mine\ndb.example.org:5432:sales:ann:Zq81\\:xv7\n*:*:*:postgres:postgres\n",
    ".netrc": "machine api.example.org login ann password correct-horse\n",
    ".my.cnf": '[client]\nhost = db.example.org\nport = 3306\npassword = "my sql 77"\n',
    ".aws/credentials": "[default]\naws_secret_access_key = wJalr/K7MDENG\nregion = eu-west-1\n",
    ".dbt/profiles.yml": "shop:\n  pass: dbt-Pass-1\n  password: \"{{ env_var('PW') }}\"\n",
    ".git-credentials": "https://ann:git%2Fpass9@example.org\n",
    ".bashrc": "export EDITOR=emacsclient\nexport SERVICE_TOKEN=bash-token-5\n",
    ".cache/huggingface/token": "made-up-hub-token\n",
}


@pytest.fixture
def secrets_in(call, tmp_path, monkeypatch):
    """With a made-up home folder, and an environment without this machine's secrets."""
    home = tmp_path / "ann"
    for name, text in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    for name in filter(is_secret_name, list(os.environ)):
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))

    async def secrets_in(text):
        _, reply = await call("POST", "models", "redact", body={"text": text})
        assert "".join(reply["pieces"]) == text
        return reply["pieces"][1::2]

    return secrets_in


async def test_printed_credential_files_lose_their_secrets_and_nothing_else(secrets_in):
    assert await secrets_in("".join(FILES.values())) == [
        *("Zq81\\:xv7", "postgres", "correct-horse", "my sql 77", "wJalr/K7MDENG"),
        *("dbt-Pass-1", "git%2Fpass9", "bash-token-5", "made-up-hub-token"),
    ]


async def test_a_secret_is_found_without_its_name_unless_it_is_a_plain_word(secrets_in):
    text = "postgres on db.example.org:5432 refused Zq81:xv7 and git/pass9"
    assert await secrets_in(text) == ["Zq81:xv7", "git/pass9"]


async def test_the_servers_environment(secrets_in, monkeypatch, tmp_path):
    variables = {
        "AZURE_OPENAI_KEY": "0f3a9c71" * 4,
        "DATABASE_URL": "postgresql://ann:url/pass-3@db.example.org:5432/sales",
        "AUTH_URL": "https://login.example.org",
        "SSH_KEY": str(tmp_path),
        "TOKENIZERS_PARALLELISM": "not-at-all",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert await secrets_in(" ".join(variables.values())) == ["0f3a9c71" * 4, "url/pass-3"]
