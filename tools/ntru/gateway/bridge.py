# SPDX-License-Identifier: Apache-2.0
"""Takes what a Zephyr gateway prints into a store: its readings, and its counts of rejects."""

import json
import re
import time
import zlib
from collections import Counter
from typing import Any

from ntru.gateway import pack
from ntru.gateway.control.relay import Relay
from ntru.gateway.repeats import Arrival, Try
from ntru.gateway.rereading import Rereading
from ntru.gateway.store import Mark, Store

#: Far above the line of the longest payload.
LINE_MAX = 1 << 18

_START = '[{"'
_TRIES = 16
_TOTALS = re.compile(
    r"totals: (accepted=[0-9]{1,10}(?: [a-z_]{1,32}=[0-9]{1,10}){0,32})\s*(\x1b|$)"
)
_TOTALS_MARK = "totals of the Zephyr gateway"
_BOOTED = "gateway ready"
#: It comes before each reading, and has the CRC-32 of that line.
_CONFIRM = re.compile("confirm 0x([0-9a-f]{8})$")
_SESSION = re.compile("([0-9]{1,10})-([0-9a-f]{8})")
_NODE = re.compile("node-([0-9]{1,10}):")
_OPENED = re.compile("node ([0-9]{1,10}): session opened")
_RENEWED = re.compile(r"(?:ntru node (?:revoke|enrol)|(?:revoked|enrolled) node) ([0-9]{1,10})\b")
#: The secret behind a reading, which a bridge does not know.
_ORIGIN = 0

_decode = json.JSONDecoder().raw_decode


def _arrival(fields: dict[str, Any]) -> Arrival:
    if "session" not in fields:
        return Arrival()
    named, record = _SESSION.fullmatch(str(fields["session"])), fields.get("record")
    if named is None or type(record) is not int or record >> 32:
        raise ValueError("the session or the record is damaged")
    anew, batch = (fields.get(name) is True for name in ("anew", "batch"))
    return Arrival(int(named[1]), int(named[2], 16), record, anew, batch)


class Bridge:
    def __init__(
        self, store: Store, live: bool = False, from_start: bool = False, relay: Relay | None = None
    ) -> None:
        """A `live` input is a gateway's port. Any other is a log, maybe read `from_start`."""
        self._store, self._live, self._relay = store, live, relay
        #: Since it was made: "stored", "duplicates", "damaged", and "unchecked" for want of a CRC.
        self.counts: Counter[str] = Counter()
        with store.transaction():
            self._rereading = Rereading(store) if from_start else None
        self._announces = False
        self._announced: int | None = None
        self._answers = b"" if relay is None else relay.greeting()

    def take(self, data: bytes, last: bool = False) -> int:
        """Store the whole lines of `data`, and return their length. Call it in a transaction.

        If `data` is the `last`, a whole reading counts even without an end of line.
        """
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        for line in data[:end].splitlines():
            self._take_line(line)
        rest = data[end:]
        if len(rest) > LINE_MAX:
            self._reject()
            return len(data)
        if last and rest.replace(b"\0", b"").rstrip().endswith(b"}]"):
            self._take_line(rest)
            return len(data)
        return end

    def answers(self) -> bytes:
        """What the gateway waits for. Send it only once the transaction of `take()` has ended."""
        answers, self._answers = self._answers, b""
        return answers

    def _take_line(self, data: bytes) -> None:
        # A gateway prints ASCII, so without its zeros a log that was saved as UTF-16 reads too.
        line = data.replace(b"\0", b"").decode("ascii", "surrogateescape")
        if _START in line or '"n":' in line:
            announced, self._announced = self._announced, None
            if announced is not None:
                self._take_announced(line, announced)
            elif self._needs_crc(line):
                self._reject()
            else:
                self._take_unchecked(line)
        elif asked := _CONFIRM.search(line):
            if self._announced is not None:
                self._reject()  # The last one's line was damaged beyond recognition.
            self._announces, self._announced = True, int(asked[1], 16)
        elif self._relay is not None and (answer := self._relay.take(line)) is not None:
            self._answers += answer
        elif totals := _TOTALS.search(line):
            pairs = (pair.split("=") for pair in totals[1].split())
            self._take_totals({name: int(count) for name, count in pairs})
        elif _BOOTED in line:
            self._announces, self._announced = "checked" in line, None
            self._take_totals({})
            self._answers += b"" if self._relay is None else self._relay.greeting()
        elif opened := _OPENED.search(line):
            self._store.note_unnamed_session(int(opened[1]))
        elif renewed := _RENEWED.search(line):
            self._note_renewed(int(renewed[1]))

    def _needs_crc(self, line: str) -> bool:
        """A gateway that names sessions announces each reading; but a log may be filtered."""
        return self._announces or (self._live and ('"session"' in line or '"record"' in line))

    def _note_renewed(self, node: int) -> None:
        if self._rereading is None or not self._rereading.goes_on_past_renewal(node):
            self._store.note_anew(node)

    def _take_announced(self, line: str, crc: int) -> None:
        """A reading that is announced and not confirmed comes again."""
        reading = line[line.find(_START) : line.rfind("}]") + 2]
        data = reading.encode("ascii", "surrogateescape")
        if zlib.crc32(data) != crc or not (node := _NODE.search(reading)):
            self._reject()
            return
        try:
            self._add(reading, json.loads(reading))
        except (ValueError, RecursionError):
            self._add_payload(int(node[1]), data)  # It is what the node sent, so keep it.
        if self._relay is not None:
            self._answers += self._relay.mail(int(node[1]))
        self._answers += f"stored 0x{crc:08x}\r".encode()

    def _take_unchecked(self, line: str) -> None:
        """There may be a prompt before a reading, and a lost end of line joins two."""
        at, failures = line.find(_START), 0
        if at < 0:
            self._reject()
        while at >= 0 and failures < _TRIES:
            try:
                records, end = _decode(line, at)
                self._add(line[at:end].encode("ascii").decode(), records)
                self.counts["unchecked"] += 1
            except (ValueError, RecursionError):
                end, failures = at + 1, failures + 1
            at = line.find(_START, end)
        if failures:
            self._reject()

    def _add(self, line: str, records: list[dict[str, Any]]) -> None:
        now = time.time()
        new = Try(pack.parse(line), _arrival(records[0]), now if self._live else None)
        self._store.meet(new.pack.node)
        if self._rereading is not None and self._rereading.has(line, new.pack):
            self._store.count_duplicate(new.pack.node, now)
            self.counts["duplicates"] += 1
        else:
            self.counts["stored" if self._store.add(_ORIGIN, line, new, now) else "duplicates"] += 1

    def _add_payload(self, node: int, payload: bytes) -> None:
        self._store.meet(node)
        self._store.add_payload(node, _ORIGIN, payload, time.time())
        self.counts["stored"] += 1

    def _reject(self) -> None:
        self.counts["damaged"] += 1
        self._store.count_rejects({"damaged_line": 1})

    def _take_totals(self, totals: dict[str, int]) -> None:
        """They count from the gateway's boot, so what is new is the rise since the last."""
        before = (self._store.mark(_TOTALS_MARK) or Mark(None, {})).place
        if any(totals.get(name, 0) < count for name, count in before.items()):
            before = {}
        rise = {name: count - before.get(name, 0) for name, count in totals.items()}
        rise.pop("accepted", None)
        self._store.count_rejects(rise)
        self._store.set_mark(_TOTALS_MARK, Mark(None, totals))
