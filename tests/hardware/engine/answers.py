# SPDX-License-Identifier: Apache-2.0
"""A file of known answers as jobs for the engine, and the builds that the tests share."""

from bench.accel import operations
from bench.accel.operations import refusal, success
from scripts.emulators.rtl_design import Design
from tests.support import vectors

#: The board's build, which serves every set.
LANES = Design(32, 1499, engine=True)
RING = Design(449, 449, engine=True)


class Answers:
    """Each of `load`, `encryptions` and `decryptions` is a job with what it must give."""

    def __init__(self, name, folder=vectors.OURS):
        data = vectors.load(folder / f"{name}.json")
        self.set = operations.SETS[name]
        self.public = bytes.fromhex(data["key"]["public_blob"])
        self.private = bytes.fromhex(data["key"]["private_blob"])
        job = operations.loading(self.set, self.private)
        self.load = job, success(job)
        self.encryptions, self.decryptions = [], []
        for case in data["cases"]:
            message, ciphertext = bytes.fromhex(case["message"]), bytes.fromhex(case["ciphertext"])
            for salt in case["b"]:
                job = operations.encryption(self.set, self.public, message, bytes.fromhex(salt))
                passes = salt == case["b"][-1]
                self.encryptions.append((job, success(job, ciphertext) if passes else refusal(job)))
            job = operations.decryption(self.set, ciphertext)
            self.decryptions.append((job, success(job, message)))
        for case in data["reject"]:
            job = operations.decryption(self.set, bytes.fromhex(case["ciphertext"]))
            self.decryptions.append((job, refusal(job)))

    def all(self):
        return [self.load, *self.encryptions, *self.decryptions]
