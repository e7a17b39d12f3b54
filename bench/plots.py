# SPDX-License-Identifier: Apache-2.0
"""The plots of docs/reference/performance.md, each a function of the rows."""

import io
from collections.abc import Callable

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from bench import measure, targets
from bench.peers.recipes import LIBRARIES
from bench.rows import CONSTANT_TIME, PEER
from bench.tables import STAGES, Rows, pick, short

# Told apart with any kind of colour vision.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#999999")


def _peers(axes: Axes, found: Rows) -> None:
    builds = [pick(found, name) for name in targets.CHECKED]
    builds += [build for name in LIBRARIES if (build := pick(found, name, PEER))]
    for offset, column, colour in ((-0.2, -2, COLOURS[0]), (0.2, -1, COLOURS[1])):
        cycles = [build[column].cycles for build in builds]
        places = [place + offset for place in range(len(builds))]
        bars = axes.barh(places, cycles, 0.4, color=colour, label=builds[0][column].operation)
        axes.bar_label(bars, [short(value) for value in cycles], padding=2, fontsize=7)
    names = [("" if b[0].variant == PEER else "zephyr-ntru ") + b[0].set for b in builds]
    axes.set_yticks(range(len(builds)), names)
    axes.set(xscale="log", xlim=(1e4, 3e9), ylim=(len(builds) - 0.4, -0.6))
    axes.set(title="This module and its peers", xlabel="Cortex-M0 cycles, modelled; log scale")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.legend(loc="upper right")


def _stages(axes: Axes, found: Rows) -> None:
    chosen = [row for name in targets.SETS for row in pick(found, name)[1:]]
    labels = [f"{row.set} {row.operation}" for row in chosen]
    left = [0] * len(chosen)
    for stage, colour in zip((s for s in STAGES if s != "inversion"), COLOURS, strict=False):
        cycles = [(row.stages or {}).get(stage, 0) for row in chosen]
        axes.barh(labels, cycles, left=left, color=colour, label=stage)
        left = [before + value for before, value in zip(left, cycles, strict=True)]
    axes.invert_yaxis()
    axes.set(title="Constant time, by stage", xlabel="Cortex-M0 cycles, modelled")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.legend(loc="upper right")


def _variants(axes: Axes, found: Rows) -> None:
    series = [(CONSTANT_TIME, "fast", "o"), (CONSTANT_TIME, "small", "s")]
    series += [("standard", "fast", "^"), ("pattern", "fast", "v"), ("product-form", "fast", "D")]
    for (variant, profile, marker), colour in zip(series, COLOURS, strict=False):
        builds = [pick(found, name, variant, profile) for name in measure.SETS]
        points = [(place, build[-1].cycles) for place, build in enumerate(builds) if build]
        label = f"{variant}, {profile}"
        axes.scatter(
            [x for x, _ in points], [y for _, y in points], 30, colour, marker=marker, label=label
        )
    axes.set_xticks(range(len(measure.SETS)), measure.SETS, rotation=60, ha="right")
    axes.set(yscale="log", ylim=(1e5, 2e7), title="Decryption, by set and variant")
    axes.set(ylabel="Cortex-M0 cycles, modelled; log scale")
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.grid(alpha=0.2)
    axes.legend(loc="upper left", ncols=2, fontsize=8)


PLOTS: dict[str, tuple[Callable[[Axes, Rows], None], float]] = {
    "peers": (_peers, 6),
    "stages": (_stages, 3.6),
    "variants": (_variants, 4.8),
}


def draw(name: str, found: Rows, kind: str = "svg") -> bytes:
    """The same rows give the same file."""
    plot, height = PLOTS[name]
    image = io.BytesIO()
    with rc_context({"svg.hashsalt": "ntru", "svg.fonttype": "none"}):
        figure = Figure(figsize=(8, height), layout="constrained")
        plot(figure.subplots(), found)
        figure.savefig(image, format=kind, metadata={"Date": None, "Creator": None})
    return image.getvalue()
