# SPDX-License-Identifier: Apache-2.0

import pytest

from bench.accel.testbench import Testbench
from tests.hardware.engine.answers import LANES, RING
from tests.support import cores, host


@pytest.fixture(params=(LANES, pytest.param(RING, marks=pytest.mark.full)), ids=str)
def bench(request):
    with Testbench(request.param) as bench:
        yield bench


class Core:
    """The C core, drawing from a `random.Random`."""

    def __init__(self):
        self.api = cores.api(next(iter(host.BUILDS)))

    def keygen(self, name, random):
        return self.api.keygen(name, random.randbytes(2048))

    def encrypt(self, private, message, random):
        public = self.api.export(private, private=True)
        return self.api.encrypt(public, message, random.randbytes(1024))


@pytest.fixture(scope="session")
def core():
    return Core()
