from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from jupyterlab_server import translator

from jupyterlab_sidecell.translation import DOMAIN, gettext

LOCALE = "eo"
REORDERED = {"Line %1 is not valid JSON: %2.": "%2 (%1, %3)"}


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    """A made-up language pack, which puts each message that Babel extracts in brackets."""
    catalog = Catalog(LOCALE)
    for _, _, message, *_ in extract_from_dir(Path(__file__).parents[1]):
        catalog.add(message, REORDERED.get(message, f"⟦{message}⟧"))
    pack = tmp_path_factory.mktemp("packs") / f"jupyterlab_language_pack_{LOCALE}"
    messages = pack / "locale" / LOCALE / "LC_MESSAGES"
    messages.mkdir(parents=True)
    (pack / "__init__.py").touch()
    with (messages / f"{DOMAIN}.mo").open("wb") as file:
        write_mo(file, catalog)
    return pack.parent


@pytest.fixture(autouse=True)
def language(packs, monkeypatch):
    monkeypatch.syspath_prepend(packs)
    # What JupyterLab's server does when a page loads its settings.
    translator.set_locale(LOCALE)
    yield
    translator.set_locale("en")


async def test_an_error_follows_the_language_of_jupyterlab(call):
    async def refusal():
        body = {"baseUrl": "http://127.0.0.1:1/v1", "model": "m", "protocol": "morse"}
        return (await call("POST", "models", "drafts", body=body))[1]["message"]

    translated = await refusal()
    assert translated.startswith("⟦⟦The protocol⟧ must be 'auto', ")
    assert translated.endswith(", not 'morse'.⟧")
    translator.set_locale("en")
    assert await refusal() == translated.replace("⟦", "").replace("⟧", "")


def test_a_translation_may_move_values_and_a_value_is_never_filled_in_itself():
    assert gettext("Line %1 is not valid JSON: %2.", 7, "100%1") == "100%1 (7, %3)"
