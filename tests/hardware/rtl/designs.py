# SPDX-License-Identifier: Apache-2.0
"""The builds that the default tests share, since each takes seconds to compile."""

from bench.accel.products import Shape
from bench.accel.testbench import LITE, STREAMS, Ctrl
from scripts.emulators.rtl_design import Design

LANES = Design(8, 541)
RING = Design(41, 41)
PLUS = Design(8, 41, plus=True)

MODES = (LITE, Ctrl.STREAM_IN, Ctrl.STREAM_OUT, STREAMS)
SIMPLE = Shape(37, (6,))
PRODUCT_FORM = Shape(37, (3, 2, 4))
