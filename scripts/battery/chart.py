# SPDX-License-Identifier: Apache-2.0
"""Days of life against the rate of readings."""

import io
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from scripts.battery.lifetime import Node

POINTS = 80
RATE_MAX = 4320
CURVES = (
    ("without computing", ("computing",), "--"),
    ("without the link", ("line", "radio"), "-."),
    ("without the flash", ("flash",), ":"),
    ("everything", (), "-"),
)


def write(path: Path, node: Node, per_day: float, title: str) -> None:
    low, high = min(1, per_day), min(max(RATE_MAX, per_day), node.most_per_day())
    rates = [low * (high / low) ** (i / POINTS) for i in range(POINTS + 1)]
    image = io.BytesIO()

    # The same figures give the same file, and a $ in the title is no formula.
    with rc_context({"svg.hashsalt": "ntru", "svg.fonttype": "none", "text.parse_math": False}):
        figure = Figure(figsize=(7, 4.2), layout="constrained")
        axes = figure.subplots()
        for label, without, style in CURVES:
            axes.semilogx(rates, [node.days(rate, without) for rate in rates], style, label=label)
        days = node.days(per_day)
        axes.plot(per_day, days, "ko", label=f"{per_day:,g} a day: {days:,.1f} days")
        axes.set(title=title, xlabel="readings a day", ylabel="days of life, an estimate")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
            axis.set_minor_formatter("")
        axes.set_ylim(0, 1.1 * node.days(0))
        axes.grid(which="both", alpha=0.2)
        axes.legend(loc="lower left")
        kind = path.suffix[1:].lower()
        figure.savefig(image, format=kind, metadata={"Date": None} if kind == "svg" else None)
    path.write_bytes(image.getvalue())
