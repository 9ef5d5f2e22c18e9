"""The default model, and what Hugging Face says of its file."""

import os
import re

import httpx

from ..translation import gettext
from .download import RemoteFile, client_for
from .errors import EmbeddedError

MODEL_NAME = "Qwen3.5 4B"
MODEL_REPOSITORY = "unsloth/Qwen3.5-4B-GGUF"
MODEL_FILE = "Qwen3.5-4B-Q4_K_M.gguf"
MODEL_SIZE = 2_740_937_888
"""To tell the user, as the hub is not contacted before they agree."""

MOST_REDIRECTS = 5


async def find_model() -> RemoteFile:
    """The hub names a large file's size and SHA-256 as it redirects to the file's storage."""
    url = f"{_hub()}/{MODEL_REPOSITORY}/resolve/main/{MODEL_FILE}"
    async with client_for(url) as client:
        response = await client.head(url)
        for _ in range(MOST_REDIRECTS):
            if response.next_request and "X-Linked-ETag" not in response.headers:
                response = await client.send(response.next_request)
        if response.is_error:
            response.raise_for_status()
    headers = response.headers
    sha256 = re.search(r"\b[0-9a-f]{64}\b", headers.get("X-Linked-ETag", headers.get("ETag", "")))
    size = headers.get("X-Linked-Size", headers.get("Content-Length", ""))
    if not sha256 or not size.isdecimal():
        raise EmbeddedError(
            gettext(
                "%1 did not give the model's size and SHA-256 hash, so a download could not be "
                "checked. Fetch the file yourself, and choose it here.",
                response.url.host,
            )
        )
    return RemoteFile(url, int(size), sha256[0])


def _hub() -> str:
    address = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or "https://huggingface.co"
    try:
        if httpx.URL(address).scheme in ("http", "https"):
            return address
    except httpx.InvalidURL:
        pass
    raise EmbeddedError(
        gettext("HF_ENDPOINT must be a web address that starts with http:// or https://.")
    )
