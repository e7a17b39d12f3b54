# SPDX-License-Identifier: Apache-2.0
"""Runs Twister, and holds its report against what the YAML files promise.

Twister succeeds when it has filtered a scenario out, has only built it for want of a simulator, or
has built it with other settings than it asked for. Here these are failures.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from scripts import process
from scripts.env import ROOT, cache, releases, riscv
from scripts.env.zephyr import Zephyr
from scripts.test.tally import Tally

HARDWARE_MAP = ROOT / "tests/zephyr/stock/hardware_map.yaml"
#: Nothing is flashed, but without the last Twister skips a scenario that uses sysbuild.
ATTACHED = ("--device-testing", f"--hardware-map={HARDWARE_MAP}", "--west-flash")


@dataclass(frozen=True)
class Job:
    """One scenario on one board."""

    scenario: str
    board: str
    folder: Path
    full: bool = False
    build_only: bool = False
    #: Its extra_configs of this module, such as CONFIG_NTRU_ASM=n.
    settings: tuple[str, ...] = ()
    #: Those of Zephyr's modules that it needs, and that not every release has.
    modules: tuple[str, ...] = ()
    #: It starts Renode itself, for a stock board that Twister takes to be attached.
    attached: bool = False

    def __str__(self) -> str:
        return f"{self.scenario} on {self.board}"


def find_jobs(folders: Iterable[Path]) -> list[Job]:
    """The jobs under these folders. This needs no Zephyr, so that they can be listed without."""
    names = ("testcase.yaml", "sample.yaml")
    jobs = []
    for file in sorted({f for folder in folders for name in names for f in folder.rglob(name)}):
        document = yaml.safe_load(file.read_bytes())
        common = document.get("common", {})
        for scenario, own in document["tests"].items():
            own = own or {}
            boards = dict.fromkeys(_words(common, "platform_allow") + _words(own, "platform_allow"))
            if not boards:
                raise ValueError(f"{file}: {scenario} needs a platform_allow")
            full = "full" in _words(common, "tags") + _words(own, "tags")
            build_only = (common | own).get("build_only", False)
            configs = _words(common, "extra_configs") + _words(own, "extra_configs")
            settings = tuple(line for line in configs if line.startswith("CONFIG_NTRU"))
            modules = tuple(_words(common, "modules") + _words(own, "modules"))
            attached = (common | own).get("harness_config", {}).get("fixture") == "renode"
            jobs += [
                Job(scenario, each, file.parent, full, build_only, settings, modules, attached)
                for each in boards
            ]
    return jobs


def _words(settings: dict[str, Any], key: str) -> list[str]:
    value = settings.get(key, [])
    return value.split() if isinstance(value, str) else list(value)


def run(jobs: Sequence[Job], zephyr: Zephyr, output: Path, timeout: float, tally: Tally) -> None:
    """Twister has one toolchain at a time, and either simulators or attached boards."""
    modules = releases.modules(zephyr.base)
    for job in jobs:
        if lacking := set(job.modules) - modules:
            tally.skipped.append((str(job), f"this Zephyr has no {', '.join(sorted(lacking))}"))
    jobs = [job for job in jobs if modules.issuperset(job.modules)]

    groups = defaultdict(list)
    for job in jobs:
        groups[job.attached, riscv.is_needed(job.board, zephyr.base)].append(job)
    for (attached, is_riscv), group in sorted(groups.items()):
        options = [*ATTACHED] if attached else []
        options += ["--force-toolchain"] if is_riscv else []
        found = Zephyr(zephyr.base, zephyr.env | riscv.require()) if is_riscv else zephyr
        folder = output.with_name(output.name + "-attached" * attached + "-riscv" * is_riscv)
        _run_once(group, options, found, folder, timeout, tally)


def _run_once(
    jobs: list[Job], options: list[str], zephyr: Zephyr, output: Path, timeout: float, tally: Tally
) -> None:
    report = output / "twister.json"
    boards = releases.board_root(zephyr.base) / "boards"
    command = ["west", "twister", f"--outdir={output}", f"--board-root={boards}"]
    command += ["--clobber-output", "--overflow-as-errors", "--no-detailed-test-id"]
    command += ["--inline-logs", "--verbose", *options]
    command += sorted({f"--testsuite-root={job.folder}" for job in jobs})
    command += sorted({f"--platform={job.board}" for job in jobs})
    command += sorted({f"--scenario={job.scenario}" for job in jobs})
    with cache.exclusive(output.with_suffix(".lock"), f"using {output}"):
        report.unlink(missing_ok=True)
        status = process.run(command, timeout, zephyr.env, ROOT).status
        suites = json.loads(report.read_text())["testsuites"] if report.exists() else []
        failures = len(tally.failed)
        count(jobs, suites, output, tally)

    if status is None:
        tally.failed.append(("Twister", f"stopped after {timeout:.0f} s"))
    elif status != 0 and len(tally.failed) == failures:
        tally.failed.append(("Twister", f"ended with status {status}"))


def count(
    jobs: Iterable[Job], suites: Sequence[dict[str, Any]], output: Path, tally: Tally
) -> None:
    """Count each test case of each job, from the "testsuites" of twister.json."""
    for job in jobs:
        # Twister completes a board's name with its SoC.
        suite: dict[str, Any] = next(
            (
                suite
                for suite in suites
                if suite["name"] == job.scenario
                and job.board in (suite["platform"], suite["platform"].rpartition("/")[0])
            ),
            {"status": "filtered"},
        )
        built = suite["status"] in ("passed", "not run")
        if built and (ignored := _ignored(job, output / suite["platform"].replace("/", "_"))):
            tally.failed.append((str(job), f"Kconfig did not take {', '.join(ignored)}"))
        elif built and job.build_only:
            tally.passed += 1
        elif suite["status"] in ("failed", "error"):
            tally.failed.append((str(job), suite["reason"]))
        elif suite["status"] != "passed" or not suite["runnable"]:
            tally.failed.append((str(job), "Twister did not run it"))
        elif not any(case["status"] == "passed" for case in suite["testcases"]):
            tally.failed.append((str(job), "none of its test cases ran"))
        else:
            for case in suite["testcases"]:
                name = f"{case['identifier']} on {job.board}"
                if case["status"] == "passed":
                    tally.passed += 1
                elif case["status"] == "skipped":
                    tally.skipped.append((name, case.get("reason") or "skipped by the suite"))
                else:
                    tally.failed.append((name, f"its status is {case['status']}"))


def _ignored(job: Job, board_output: Path) -> list[str]:
    """Kconfig only warns of a setting whose dependencies are not met."""
    lines = {
        line
        for file in board_output.glob(f"**/{job.scenario}/**/zephyr/.config")
        for line in file.read_text().splitlines()
    }
    return [
        setting
        for setting in job.settings
        if (f"{setting[:-1]}y" in lines if setting.endswith("=n") else setting not in lines)
    ]
