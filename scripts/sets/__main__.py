# SPDX-License-Identifier: Apache-2.0
"""Rewrites the C, Kconfig, Verilog and tables that follow from subsys/ntru/*/sets.csv."""

import argparse
import sys

from ntru.native import BuildError
from scripts.env import ROOT
from scripts.sets import sources, table


def main() -> int:
    argparse.ArgumentParser(prog="./run sets", description=__doc__).parse_args()
    try:
        sets = table.read()
        for file in sources.FILES:
            if (text := sources.text(file, sets)) != (ROOT / file).read_text():
                (ROOT / file).write_text(text)
                print(f"Wrote {file}")
    except (ValueError, OSError, BuildError) as error:
        print(f"./run sets: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
