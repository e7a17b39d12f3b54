# SPDX-License-Identifier: Apache-2.0
"""Recognises a log that an earlier run has stored, under another name or through a pipe."""

from ntru.gateway import repeats
from ntru.gateway.pack import Pack
from ntru.gateway.store import Store


class Rereading:
    """A node's lines are old for as long as they match its stored ones, letter for letter."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._newest = store.newest()
        #: For each node, the id and the content of the last match.
        self._matched: dict[int, tuple[int, Pack]] = {}
        self._past: set[int] = set()

    def has(self, line: str, parsed: Pack) -> bool:
        node = parsed.node
        if node in self._past or parsed.boot is None:
            return False
        after, last = self._matched.get(node, (0, None))
        if (found := self._store.find_line(line, parsed, after, self._newest)) is not None:
            self._matched[node] = (found, parsed)
        elif last is None or self._is_caught_up(node) or not repeats.says_the_same(parsed, last):
            self._past.add(node)
        return node not in self._past

    def goes_on_past_renewal(self, node: int) -> bool:
        """The log says that the node gets new keys. Whether the earlier run has seen that too."""
        if node not in self._matched or self._is_caught_up(node):
            self._past.add(node)
        return node not in self._past

    def _is_caught_up(self, node: int) -> bool:
        return [it.id for it in self._store.history(node, 1)] == [self._matched[node][0]]
