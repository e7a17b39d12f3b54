# SPDX-License-Identifier: Apache-2.0
"""Robot keywords: a real `ntru gateway` on the node's line, and the commands of its operator."""

import ast
import sqlite3
import sys
from contextlib import ExitStack, closing
from pathlib import Path

# Twister does not put the project on Robot's path.
ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT), str(ROOT / "tools")]

from ntru.gateway.folder import STORE  # noqa: E402
from ntru.gateway.reader import Reader  # noqa: E402
from scripts import process  # noqa: E402
from scripts.emulators import processes  # noqa: E402

#: Seconds, for a machine that is busy with other work.
PATIENCE = 300


class linux_gateway:  # Robot wants the name of the file.
    ROBOT_LIBRARY_SCOPE = "TEST"

    def __init__(self):
        self.stack = ExitStack()

    def serve(self, folder):
        self.store = Path(folder, STORE)
        self.stack.enter_context(processes.ntru("gateway", folder, "--serial", f"{folder}/line"))

    def stop_serving(self):
        self.stack.close()

    def ntru(self, *words, status=0):
        result = process.run([*processes.NTRU, *words], PATIENCE, processes.ENV, capture=True)
        print(result.output)
        assert result.status == status, result

    def _query(self, statement):
        with closing(sqlite3.connect(self.store)) as db:
            return db.execute(statement).fetchall()

    def store_should_come_to(self, statement, rows):
        try:
            processes.wait_for(rows, lambda: self._query(statement) == ast.literal_eval(rows))
        except TimeoutError:
            raise AssertionError(f"{statement}: {self._query(statement)}") from None

    def every_reading_should_be_stored_with_its_time(self, last_boot: int):
        """Those of each boot from its first, and in order."""
        self.store_should_come_to("SELECT boot FROM nodes", f"[({last_boot},)]")
        with Reader(self.store) as reader:
            stored = reader.history(1, 10**4)
        # An emulated clock falls behind, so what was in flight at a reset may be stored twice.
        numbers = list(dict.fromkeys((each.boot, each.seq) for each in stored))
        boots = [boot for boot, _ in numbers]
        assert numbers == [(it, seq) for it in sorted(set(boots)) for seq in range(boots.count(it))]
        assert all(each.time is not None for each in stored), stored
