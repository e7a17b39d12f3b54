# SPDX-License-Identifier: Apache-2.0
"""Whether a gateway or a bridge is doing its work."""

import time
from collections.abc import Sequence

from ntru.gateway.outputs.base import Output

_STALLED_SECONDS = 10


class Health:
    """An output's trouble is told, but is no ill health: its readings wait in the store."""

    def __init__(self, outputs: Sequence[Output]) -> None:
        self.outputs = outputs
        self._beaten: float | None = None

    def beat(self) -> None:
        """From the loop that stores the readings."""
        self._beaten = time.monotonic()

    def status(self) -> str:
        if self._beaten is None:
            return "starting"
        return "ok" if time.monotonic() - self._beaten < _STALLED_SECONDS else "stalled"

    def report(self) -> dict[str, object]:
        outputs = {each.label: each.trouble or "ok" for each in self.outputs}
        return {"status": self.status(), "outputs": outputs}
