# SPDX-License-Identifier: Apache-2.0
"""Renode, as the two commands that Zephyr's build and Twister call: renode and renode-test."""

import shlex
import shutil
import subprocess
from pathlib import Path

from scripts.env import cache, conda, say, venv

VERSION = "1.16.1"
PACKAGE = f"renode-cli=={VERSION}"
#: Seconds, for a whole suite on a busy machine. Twister's Robot harness has no timeout of its own.
ROBOT_TIMEOUT = 1800


def require() -> list[Path]:
    """Find or install Renode. Returns the folders to put in front of PATH."""
    python = venv.require("renode")
    if not cache.is_installed("renode", VERSION) and _on_path():
        return []
    prefix = cache.install("renode", VERSION, _install)

    # conda-forge's package works only in an activated environment, and ships Renode's test runner
    # among its own test files, without the renode-test command.
    program = prefix / "libexec/renode-cli"
    runner = next(prefix.glob("etc/conda/test-files/renode-cli/*/test-bundle/**/run_tests.py"))
    server = "--robot-framework-remote-server-full-directory"
    limit = ["timeout", "--kill-after=10", str(ROBOT_TIMEOUT)]
    commands: dict[str, list[str | Path]] = {
        "renode": [prefix / "bin/renode"],
        "renode-test": [*limit, python, "-u", runner, "--results-dir", ".", server, program],
    }
    for name, command in commands.items():
        _write_wrapper(prefix, name, command)
    return [prefix / "commands"]


def _on_path() -> bool:
    if not (shutil.which("renode") and shutil.which("renode-test")):
        return False
    try:
        answer = subprocess.run(["renode", "--version"], capture_output=True, text=True, timeout=60)
    except (subprocess.TimeoutExpired, OSError):
        return False
    return f"v{VERSION}" in answer.stdout


def _install(prefix: Path) -> None:
    say(f"Installing Renode {VERSION} from {conda.CHANNEL} in {prefix}")
    conda.create(f"install Renode {VERSION}", prefix, PACKAGE)


def _write_wrapper(prefix: Path, name: str, command: list[str | Path]) -> None:
    home = shlex.quote(str(prefix))
    text = (
        "#!/bin/sh\n"
        f"export CONDA_PREFIX={home} DOTNET_ROOT={home}/lib/dotnet\n"
        'export PATH="$DOTNET_ROOT:$PATH" DOTNET_CLI_TELEMETRY_OPTOUT=true DOTNET_LTTNG=0\n'
        f'exec {shlex.join(map(str, command))} "$@"\n'
    )
    wrapper = prefix / "commands" / name
    if not cache.holds(wrapper, text):
        with cache.locked("renode"):
            wrapper.parent.mkdir(exist_ok=True)
            partial = wrapper.with_suffix(".partial")
            partial.write_text(text)
            partial.chmod(0o755)
            partial.replace(wrapper)
