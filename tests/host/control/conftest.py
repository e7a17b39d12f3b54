# SPDX-License-Identifier: Apache-2.0

import pytest

from ntru.gateway.control import clock
from ntru.gateway.folder import STORE
from ntru.gateway.store import Store


@pytest.fixture
def store(tmp_path):
    """With ten nodes, and no gateway on it. `tmp_path` stands for its folder."""
    with Store(tmp_path / STORE) as made:
        with made.transaction():
            made.set_nodes((node, f"room {node}", False) for node in range(1, 11))
        yield made


class Machine:
    """Clocks that a test sets."""

    wall, uptime, trust, boot = 1.8e9, 1000.0, clock.Trust.SYNCHRONISED, "a"

    def wait(self, seconds):
        self.wall += seconds
        self.uptime += seconds


@pytest.fixture
def machine(monkeypatch):
    it = Machine()
    monkeypatch.setattr(clock, "read_clocks", lambda: clock.Clocks(it.wall, it.uptime, it.trust))
    monkeypatch.setattr(clock, "machine_boot", lambda: it.boot)
    monkeypatch.setattr("time.time", lambda: it.wall)
    monkeypatch.setattr("time.monotonic", lambda: it.uptime)
    return it
