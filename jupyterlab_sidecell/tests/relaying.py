"""Reads the relay's events as the page does."""

import json
from dataclasses import dataclass, field


@dataclass
class Relayed:
    code: int | None = None
    """The endpoint's status, or the Jupyter server's if that refused the request."""
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    fault: str | None = None
    message: str = ""
    raw: bytes = b""


async def relayed(jp_fetch, profile, route="chat/completions", body="{}", watch=None, **options):
    """`watch` is called with the answer so far, whenever more arrives."""
    answer, held = Relayed(), b""

    def receive(chunk):
        nonlocal held
        answer.raw += chunk
        *lines, held = (held + chunk).split(b"\n")
        for event in (json.loads(line[6:]) for line in lines if line.startswith(b"data: ")):
            answer.code = event.get("status", answer.code)
            answer.headers |= event.get("headers", {})
            answer.body += event.get("text", "").encode()
            answer.fault, answer.message = event.get("fault"), event.get("message", "")
        if watch:
            watch(answer)

    parts = ("sidecell", "models", "relay", profile["id"], *route.split("/"))
    response = await jp_fetch(
        *parts, method="POST", body=body, raise_error=False, streaming_callback=receive, **options
    )
    return answer if response.code == 200 else Relayed(response.code, body=answer.raw)
