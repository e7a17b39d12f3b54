# SPDX-License-Identifier: Apache-2.0
"""Lines that threads print at the same time stay apart."""

import sys
from unittest.mock import Mock, call

from ntru import console


def test_a_line_and_its_end_are_one_write(monkeypatch):
    monkeypatch.setattr(console, "as_json", False)
    monkeypatch.setattr(sys, "stderr", stream := Mock())
    console.warn("one")
    assert stream.mock_calls == [call.write("warning: one\n"), call.flush()]
