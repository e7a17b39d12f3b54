# SPDX-License-Identifier: Apache-2.0
"""Measures `ntru gateway` against simulated fleets, and fails if it misses a target.

It takes two or three minutes, and needs an idle machine. Its stores are under build/, so that they
are on a real disk.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.gateway import large, measure, release, report
from bench.publish import with_tables, write
from ntru import keys
from scripts.env import ROOT

PAGE = ROOT / "docs" / "reference" / "gateway.md"


def publish(page: Path, text: str) -> None:
    write(page, with_tables(page, "bench", {"gateway": "{}\n".format}, text).encode())


def _measure(set_name: str) -> report.Figures:
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="gateway-", dir=ROOT / "build") as name:
        few, _ = measure.one_gateway(Path(name, "few"), report.FEW_NODES, set_name, flood=False)
        many, flood = measure.one_gateway(Path(name, "many"), report.NODES, set_name, flood=True)
        assert flood is not None
        broker = measure.two_gateways(Path(name, "two"), set_name)
        enrolled = large.run(Path(name, "large"), set_name)
        beside = release.beside(Path(name, "beside"), set_name)
    return report.Figures(set_name, few, many, flood, broker, enrolled, beside)


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="./run bench --gateway", description=__doc__)
    parser.add_argument(
        "--set",
        default=keys.DEFAULT_SET,
        choices=keys.sets(),
        metavar="NAME",
        help="the nodes' parameter set; only the default, %(default)s, rewrites the docs",
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures there too")
    options = parser.parse_args(arguments)

    figures = _measure(options.set)
    text = report.markdown(figures)
    print(text)
    if options.json is not None:
        parts = {name: getattr(figures, name)._asdict() for name in figures._fields[1:]}
        options.json.write_text(json.dumps({"format": 1, "set": options.set, **parts}, indent=1))
    if options.set == keys.DEFAULT_SET:
        publish(PAGE, text)
    return 0 if all(verdict.met for verdict in report.verdicts(figures)) else 1
