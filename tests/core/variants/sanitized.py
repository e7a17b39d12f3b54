# SPDX-License-Identifier: Apache-2.0
"""Known-answer files through a host build under ASan and UBSan.

They run in a process of their own: ASan must be loaded first, and cannot live with the emulator.
"""

import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

from ntru.native import cbuild
from scripts.emulators.api import Api
from scripts.emulators.native import Native
from tests.support import vectors
from tests.support.host import SANITIZE


def failures(options, paths):
    """For each file, its vectors.failures()."""
    runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip()
    env = os.environ | {
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": os.pathsep.join([str(cbuild.ROOT), str(cbuild.ROOT / "tools")]),
    }
    command = [sys.executable, __file__, json.dumps(dataclasses.asdict(options)), *paths]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


if __name__ == "__main__":
    del os.environ["LD_PRELOAD"]  # not into the compiler
    api = Api(Native(cbuild.Options(**json.loads(sys.argv[1])), SANITIZE))
    print(json.dumps([vectors.failures(api, Path(path)) for path in sys.argv[2:]]))
