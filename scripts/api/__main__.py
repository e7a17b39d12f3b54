# SPDX-License-Identifier: Apache-2.0
"""Builds the API reference in build/api with Doxygen, and adds what is new to surface.txt.

It adds only what the public headers or the user docs show. It fails if something on that list has
gone or changed, or if a declaration has no comment.
"""

import argparse
import sys

from scripts.api import doxygen, headers, surface
from scripts.env import ROOT


def main() -> int:
    argparse.ArgumentParser(prog="./run api", description=__doc__).parse_args()
    print(f"The API reference: {doxygen.write_html(ROOT, ROOT / 'build/api').as_uri()}")

    parsed = headers.read(ROOT)
    present = surface.of(ROOT, parsed)
    gone = surface.missing(surface.listed(ROOT), present)
    faults = [*(f"gone or changed: {line}" for line in gone), *headers.undocumented(parsed)]
    if not gone:  # Or the list would hold both the old and the new form of one thing.
        for line in surface.extend(ROOT, surface.shown(ROOT, present)):
            print(f"added: {line}")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
