"""The messages of one run, without those that a later one makes void."""

import json
from collections import deque
from typing import Any, NamedTuple

from ..handler import MB
from .broadcast import Message

# Past these sizes, the middle of the output is dropped. Its end usually holds the result.
HEAD_BYTES = 4 * MB
TAIL_BYTES = 12 * MB

_OUTPUTS = {"stream", "display_data", "update_display_data", "execute_result", "error"}
_KEPT = _OUTPUTS | {"clear_output", "execute_input", "status"}


class _Item(NamedTuple):
    number: int
    kind: str
    display: str | None
    text: str


class Record:
    def __init__(self, facts: dict[str, Any]) -> None:
        self.facts = facts
        """What the sender has said of the run."""
        self.end: str | None = None
        """Either "idle", or what became of the kernel."""
        self.count = 0
        self._head: list[_Item] = []
        self._tail: deque[_Item] = deque()
        self._head_size = self._tail_size = 0
        self._gap = 0
        self._clears_on_next = False

    def add(self, message: Message) -> None:
        kind, content = message["header"]["msg_type"], message["content"]
        if kind not in _KEPT or self.end:
            return
        display = (content.get("transient") or {}).get("display_id")
        if kind == "update_display_data":
            self._keep([it for it in self._items() if (it.kind, it.display) != (kind, display)])
        elif kind == "clear_output":
            self._clears_on_next = True
        elif kind in _OUTPUTS and self._clears_on_next:
            self._drop_cleared()
        self.count += 1
        text = json.dumps({"type": kind, "content": content}, default=str)
        self._append(_Item(self.count, kind, display, text))
        if content.get("execution_state") == "idle":
            self.end = "idle"

    def as_json(self, after: int = 0) -> str:
        """With the messages that follow the first `after`. A null stands for dropped ones."""
        head = [it.text for it in self._head if it.number > after]
        tail = [it.text for it in self._tail if it.number > after]
        messages = ",".join([*head, *(["null"] if self._gap > after else []), *tail])
        state = json.dumps({**self.facts, "end": self.end, "count": self.count})
        return f'{state[:-1]}, "messages": [{messages}]}}'

    def _items(self) -> list[_Item]:
        return [*self._head, *self._tail]

    def _drop_cleared(self) -> None:
        """The last clearing stays, for a reader that has shown what came before it."""
        items = self._items()
        clearings = [it for it in items if it.kind == "clear_output"]
        self._clears_on_next, self._gap = False, 0
        self._keep([it for it in items if it.kind in ("execute_input", "status")] + clearings[-1:])

    def _keep(self, items: list[_Item]) -> None:
        self._head, self._tail = [], deque()
        self._head_size = self._tail_size = 0
        for item in items:
            self._append(item)

    def _append(self, item: _Item) -> None:
        follows_gap = self._tail or 0 < self._gap < item.number
        if not follows_gap and self._head_size + len(item.text) <= HEAD_BYTES:
            self._head.append(item)
            self._head_size += len(item.text)
            return
        self._tail.append(item)
        self._tail_size += len(item.text)
        while self._tail_size > TAIL_BYTES:
            dropped = self._tail.popleft()
            self._tail_size -= len(dropped.text)
            self._gap = dropped.number
