# SPDX-License-Identifier: Apache-2.0
"""Proves with CBMC that the code which reads untrusted bytes is safe."""

import argparse
import sys
import textwrap

from scripts import process
from scripts.env import Unavailable
from scripts.test.tally import Tally
from tests.assurance.proofs import checker
from tests.assurance.proofs.catalogue import PROOFS


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run prove", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="unpack, unpack/ees443ep1, ...")
    parser.add_argument("--list", action="store_true", help="only name the proofs")
    parser.add_argument("--faults", action="store_true", help="catch the planted faults instead")
    options = parser.parse_args()

    chosen = {} if options.names else PROOFS
    for wanted in options.names:
        found = {name: p for name, p in PROOFS.items() if wanted in (name, *name.split("/"))}
        if not found:
            parser.error(f"there is no proof '{wanted}'; --list names them")
        chosen |= found
    if options.faults:
        chosen = {name: proof for name, proof in chosen.items() if proof.fault}
        if not chosen:
            parser.error("none of these has a planted fault; leave out the set")
    if options.list:
        print(*chosen, sep="\n")
        return 0

    tally = Tally()
    for name, proof in chosen.items():
        start = process.children_seconds()
        try:
            if options.faults:
                outcome = f"caught: {checker.catch(proof)}"
            else:
                outcome = f"proved: {checker.prove(proof)} checks"
            tally.passed += 1
        except checker.Unproved as error:
            outcome = f"FAILED\n{textwrap.indent(str(error), '    ')}"
            tally.failed.append((name, "see above"))
        print(f"{name:30}{process.children_seconds() - start:6.1f} s  {outcome}", flush=True)
    print(tally.report())
    return 1 if tally.failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unavailable as error:
        sys.exit(f"./run prove: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
