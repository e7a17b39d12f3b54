# SPDX-License-Identifier: Apache-2.0

from random import Random

import pytest

from bench.accel.testbench import Testbench
from tests.hardware.rtl.designs import LANES, PLUS, RING


@pytest.fixture(params=(LANES, RING, pytest.param(PLUS, marks=pytest.mark.full)), ids=str)
def bench(request):
    with Testbench(request.param) as bench:
        yield bench


@pytest.fixture
def random():
    return Random(1)
