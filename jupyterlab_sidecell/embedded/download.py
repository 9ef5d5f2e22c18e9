"""Fetches a large file of known size and hash, going on from where an earlier try broke off."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from ..models.client import describe, fault_kind, new_client
from ..translation import gettext
from .errors import EmbeddedError

SILENT_SECONDS = 60
BLOCK = 8 * 1024 * 1024
# Sizes and ranges must be those of the file itself.
UNCOMPRESSED = {"Accept-Encoding": "identity"}

Progress = Callable[[int], None]
"""Takes the number of bytes that are on disk."""


@dataclass(frozen=True)
class RemoteFile:
    url: str
    size: int
    sha256: str


@asynccontextmanager
async def client_for(url: str) -> AsyncIterator[httpx.AsyncClient]:
    """A client whose faults become messages. They name the host alone: a URL may hold a secret."""
    host = httpx.URL(url).host
    try:
        async with await new_client() as client:
            client.timeout = httpx.Timeout(SILENT_SECONDS)
            client.headers.update(UNCOMPRESSED)
            yield client
    except httpx.HTTPStatusError as error:
        status = f"{error.response.status_code} {error.response.reason_phrase}"
        raise EmbeddedError(gettext("%1 refused the download (%2).", host, status)) from error
    except httpx.HTTPError as error:
        advice = _advice(error)
        raise EmbeddedError(
            gettext("The download from %1 failed (%2). %3", host, describe(error), advice)
        ) from error


async def download(remote: RemoteFile, target: Path, progress: Progress) -> None:
    """`target` appears only once it is whole and has the right hash."""
    part = await asyncio.to_thread(_part_for, remote, target)
    async with client_for(remote.url) as client:
        while (start := await _size(part)) < remote.size:
            progress(start)
            try:
                await _fetch(client, remote, part, start, progress)
            except httpx.TransportError:
                # A connection that breaks is tried again for as long as that gains something.
                if await _size(part) <= start:
                    raise
    progress(remote.size)
    if await _sha256(part) != remote.sha256:
        await asyncio.to_thread(part.unlink)
        raise EmbeddedError(
            gettext(
                "%1 arrived with the wrong SHA-256 hash, and was deleted. Try again.", target.name
            )
        )
    await asyncio.to_thread(part.replace, target)


def parts_of(target: Path) -> list[Path]:
    """What unfinished downloads of a file have left."""
    return list(target.parent.glob(f"{target.name}.*.part"))


def _part_for(remote: RemoteFile, target: Path) -> Path:
    """Named by the hash, so that two versions of a file are never joined."""
    part = target.with_name(f"{target.name}.{remote.sha256[:12]}.part")
    for outdated in set(parts_of(target)) - {part}:
        outdated.unlink()
    part.touch()
    return part


async def _fetch(
    client: httpx.AsyncClient, remote: RemoteFile, part: Path, start: int, progress: Progress
) -> None:
    headers = {"Range": f"bytes={start}-"} if start else {}
    async with client.stream("GET", remote.url, headers=headers, follow_redirects=True) as response:
        response.raise_for_status()
        # A server may ignore the range, and send the whole file.
        position = start if response.status_code == 206 else 0
        file = await asyncio.to_thread(lambda: part.open("r+b"))
        try:
            file.seek(position)
            async for chunk in response.aiter_bytes():
                position += await asyncio.to_thread(file.write, chunk)
                if position > remote.size:
                    return
                progress(position)
            if position < remote.size:
                raise httpx.ReadError(gettext("the file ended early"))
        finally:
            await asyncio.to_thread(file.close)


async def _size(path: Path) -> int:
    return (await asyncio.to_thread(path.stat)).st_size


async def _sha256(path: Path) -> str:
    """Block by block, so that it can be cancelled."""
    digest = hashlib.sha256()
    with await asyncio.to_thread(lambda: path.open("rb")) as file:
        while block := await asyncio.to_thread(file.read, BLOCK):
            await asyncio.to_thread(digest.update, block)
    return digest.hexdigest()


def _advice(error: httpx.HTTPError) -> str:
    return {
        "tls": gettext(
            "If your organisation has its own certificates, set SSL_CERT_FILE for Jupyter."
        ),
        "proxy": gettext("Check HTTPS_PROXY for the Jupyter server."),
        "unreachable": gettext("Check that the Jupyter server can reach it."),
        "dropped": gettext("What has arrived is kept for the next try."),
    }[fault_kind(error)]
