# SPDX-License-Identifier: Apache-2.0

import json
from typing import NamedTuple

import pytest

from ntru import cli, console


class Ran(NamedTuple):
    code: int
    out: bytes
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def ntru(tmp_path, monkeypatch, capfdbinary):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(console, "as_json", False)

    def run(*words):
        code = cli.main([str(word) for word in words])
        out, err = capfdbinary.readouterr()
        return Ran(code, out, err.decode())

    return run
