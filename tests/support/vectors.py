# SPDX-License-Identifier: Apache-2.0
"""./run vectors DIR: known-answer files through the C core.

A file is one JSON object, with byte strings in hex:

  set     the parameter set's name (default: the file's name)

and for NTRUEncrypt:

  key     random (the two seeds), public_blob, private_blob, spki
  cases   each with name, message, b (every salt drawn) and ciphertext
  reject  each with name, and a ciphertext that must not decrypt

or for Streamlined NTRU Prime, with keys in the standard's format:

  keys    each with random (all that was drawn), public_key, private_key, and
          cases: each with random, ciphertext and shared_secret
          reject: each with an invalid ciphertext, and its shared_secret
  arbitrary_public_key   optional: one case, with a public_key of its own
"""

import argparse
import json
import sys
from pathlib import Path

from ntru.native import cbuild
from scripts.emulators.api import Api, Refused
from scripts.emulators.native import Native
from tests.support import sntrup_vectors
from tests.support.vector_checks import Mismatch, expect, expect_all_drawn, field, labelled, objects

OURS = cbuild.ROOT / "tests" / "core" / "sves" / "known_answers"
REFERENCE = cbuild.ROOT.parent / "shared" / "vectors" / "sves"
SIZE_LIMIT = 16 << 20


def load(path):
    if path.stat().st_size > SIZE_LIMIT:
        raise Mismatch(f"larger than the limit of {SIZE_LIMIT >> 20} MiB")
    try:
        data = json.loads(path.read_bytes())  # bytes: a byte-order mark and UTF-16 are detected
    except (ValueError, RecursionError) as error:
        raise Mismatch(f"not JSON: {error}") from error
    if not isinstance(data, dict) or not ("keys" in data or isinstance(data.get("key"), dict)):
        raise Mismatch('not vectors: there is neither a "key" object nor a "keys" list')
    for name in ("keys",) if "keys" in data else ("cases", "reject"):
        objects(data, name)
    data.setdefault("set", path.stem)
    return data


def check_key(api, data, key):
    name = str(data["set"])
    if not api.has_set(name) or name.lower() in cbuild.SNTRUP_SETS:
        raise Mismatch(f"NTRUEncrypt has no set called {name!r}")
    private, public, spki = (field(key, n) for n in ("private_blob", "public_blob", "spki"))
    expect("the private key", api.keygen(name, field(key, "random")), private)
    expect_all_drawn(api)
    expect("the public key", api.export(private, private=True), public)
    expect("the DER key", api.export(public, der=True), spki)
    expect("the public key read from DER", api.export(spki), public)


def check_case(api, data, case):
    message, ciphertext = field(case, "message"), field(case, "ciphertext")
    public, private = field(data["key"], "public_blob"), field(data["key"], "private_blob")
    expect("the ciphertext", api.encrypt(public, message, field(case, "b")), ciphertext)
    expect_all_drawn(api)
    expect("the message", api.decrypt(private, ciphertext), message)


def check_reject(api, data, case):
    try:
        api.decrypt(field(data["key"], "private_blob"), field(case, "ciphertext"))
    except Refused as refusal:
        if refusal.function != "ntru_decrypt":
            raise
    else:
        raise Mismatch("it decrypted")


def sves_checks(data):
    entries = [("key", check_key, data["key"])]
    for kind, check in (("cases", check_case), ("reject", check_reject)):
        entries += [(label, check, entry) for label, entry in labelled(data, kind)]
    return [
        (label, lambda api, c=check, e=entry: c(api, data, e)) for label, check, entry in entries
    ]


def run_file(api, path):
    """Yield the name of each check in a file, and None or why it failed."""
    try:
        data = load(path)
        checks = sntrup_vectors.checks(data) if "keys" in data else sves_checks(data)
    except (Mismatch, OSError) as error:
        yield "file", str(error)
        return
    for name, check in checks:
        try:
            check(api)
        except (Mismatch, Refused) as error:
            yield name, str(error)
        else:
            yield name, None


def failures(api, path):
    return [f"{name}: {problem}" for name, problem in run_file(api, path) if problem]


def find(root):
    """JSON files, but not the hidden ones that editors and archivers leave beside them."""
    if root.is_file():
        return [root]
    return sorted(
        path
        for path in root.rglob("*")
        if path.suffix.lower() == ".json" and path.is_file() and not path.name.startswith(".")
    )


def main():
    parser = argparse.ArgumentParser(
        "./run vectors", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("dir", type=Path, help="a folder of .json files, or one file")
    root = parser.parse_args().dir
    if not root.exists():
        parser.error(f"{root} does not exist")
    if not (paths := find(root)):
        parser.error(f"there is no .json file under {root}")

    api = Api(Native(cbuild.Options(cbuild.ALL_SETS)))
    passed = failed = 0
    for path in paths:
        results = list(run_file(api, path))
        problems = [(name, problem) for name, problem in results if problem]
        print(f"{path}: {len(results) - len(problems)} of {len(results)} passed")
        for name, problem in problems:
            print(f"  FAILED {name}: {problem}")
        passed += len(results) - len(problems)
        failed += len(problems)
    print(f"{passed} passed, {failed} failed, 0 skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
