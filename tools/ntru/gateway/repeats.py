# SPDX-License-Identifier: Apache-2.0
"""Tells a reading that comes again from a new one with the same numbers.

A node that is erased, reflashed or restored uses its `boot` and `seq` again, and may well measure
the same again. But it has one record in flight at a time, so only its last reading can come twice,
or those of its last batch.
Where the evidence is unclear the reading is new: a copy costs less than a loss.
"""

from typing import NamedTuple

from ntru.gateway.pack import Pack

#: The samples fill these in anew for each try of a reading.
_PER_TRY = {
    "cost_source",
    "cycles",
    "dropped",
    "energy_estimate",
    "energy_handshake",
    "energy_transmit",
    "power_estimate",
}
#: By how much two tries may differ in when they say that a reading was measured.
_JITTER_SECONDS = 2.0


class Arrival(NamedTuple):
    """As struct ntru_session_arrival. A sealed message is a session of its own."""

    #: None, all three, where the gateway does not tell.
    session: int | None = None
    nonce: int | None = None
    record: int | None = None
    #: The node has shown that its counters went back.
    anew: bool = False
    #: The node may have several readings in flight, in one record.
    batch: bool = False

    def shares_session(self, other: "Arrival") -> bool:
        return self[:2] == other[:2]

    def goes_back_from(self, other: "Arrival") -> bool:
        if self.session is None or other.session is None:
            return False
        return self.session <= other.session

    def is_overtaken_by(self, other: "Arrival") -> bool:
        if self.record is None or other.record is None:
            return False
        last = other.record - 1 if self.batch else other.record
        return self.shares_session(other) and self.record <= last


class Try(NamedTuple):
    pack: Pack
    arrival: Arrival
    #: Seconds since 1970; None where a log does not tell.
    received: float | None


def says_the_same(one: Pack, other: Pack) -> bool:
    def content(pack: Pack) -> list[object]:
        values = [(it.name, it.value, it.unit) for it in pack.records if it.name not in _PER_TRY]
        return [pack.boot, pack.seq, values]

    return content(one) == content(other)


def is_repeat(new: Try, last: Try) -> bool:
    """`last` is the stored reading with these numbers, and the arrival of the latest try."""
    if not says_the_same(new.pack, last.pack) or last.arrival.anew:
        return False
    age, earlier = new.pack.age, last.pack.age
    if new.arrival.shares_session(last.arrival):
        if age == earlier or new.arrival.batch:
            return True  # A program may encode a reading once, for all its tries.
    elif new.arrival.anew or new.arrival.goes_back_from(last.arrival):
        return False
    if age is None or not new.pack.has_age:
        return True  # The node was reset before it had heard the acknowledgement.
    if earlier is None or age < earlier:
        return False
    if new.received is None or last.received is None:
        return age > earlier
    return abs((new.received - age) - (last.received - earlier)) <= _JITTER_SECONDS
