# SPDX-License-Identifier: Apache-2.0
"""Programs on the node service, built and run as a user would, against `ntru gateway`."""

import json
import os
import re
import shutil
from contextlib import contextmanager

import pytest

from ntru import cli
from scripts import process
from scripts.emulators.processes import free_port, wait_for
from scripts.env import ROOT
from tests.host.gateway.support import gateway, query
from tests.zephyr.application import EMPTY, Application

MINIMAL = ROOT / "samples" / "minimal_node"

THREADED = """#include <ntru/node.h>

static void tell(void *user, enum ntru_node_state state)
{
	printk("state %s\\n", ntru_node_state_name(state));
}

int main(void)
{
	static const struct ntru_node_config config = {.state = tell};
	const struct ntru_value early = NTRU_NUMBER("early", NULL, 1);
	struct ntru_node_status status;

	printk("early %d\\n", ntru_node_send(&early, 1) == -ENODEV);
	if (ntru_node_start(&config) != 0) {
		return 0;
	}
	for (int count = 0;; count++) {
		const struct ntru_value values[] = {
			NTRU_NUMBER("count", NULL, count),
			NTRU_BOOLEAN("odd", count % 2),
		};
		const int err = ntru_node_send(values, 2);

		ntru_node_status(&status);
		printk("sent %d: error %d, waiting %u\\n", count, err, status.waiting);
		k_sleep(K_MSEC(300));
	}
}
"""


def lines_of_c(folder):
    text = "".join(path.read_text() for path in (folder / "src").iterdir())
    return sum(bool(line.strip()) for line in text.splitlines())


def test_the_samples_are_short():
    assert lines_of_c(MINIMAL) <= 30 and lines_of_c(ROOT / "samples" / "sensor_node") <= 250


@contextmanager
def running(command, folder):
    with (
        open(folder / "node.log", "wb") as log,
        process.started(command, None, folder, log) as child,
    ):

        def says(text):
            assert child.poll() is None, (folder / "node.log").read_text()
            return text in (folder / "node.log").read_text()

        yield says


@pytest.mark.zephyr
def test_the_readme_of_the_minimal_node(tmp_path):
    commands, shown = re.findall(r"```\w+\n(.*?)```", (MINIMAL / "README.md").read_text(), re.S)
    assert len(commands.replace("\\\n", "").splitlines()) <= 3
    for name in ("run", "samples"):
        (tmp_path / name).symlink_to(ROOT / name)
    # Tests run side by side, so this one takes a port of its own.
    port = free_port()
    script = commands.replace("--jsonl", f"--udp {port} --jsonl").rstrip()
    script += f' -DCONFIG_NTRU_NODE_UDP_GATEWAY=\\"127.0.0.1:{port}\\"'
    start, *_, end = shown.strip().split("...")
    with running(["bash", "-ec", script], tmp_path) as says:
        for _ in range(5):  # The build comes first.
            try:
                wait_for("a second reading", lambda: says('"seq":1,'))
                break
            except TimeoutError:
                continue
        assert says(start) and says(end) and says('"seq":1,') and not says("warning: ")


@pytest.mark.zephyr
@pytest.mark.full
def test_a_node_with_its_own_thread_keeps_its_readings_through_a_kill(tmp_path):
    port, fleet = free_port(), tmp_path / "fleet"
    settings = ("NTRU=y", "NTRU_NODE=y", "NTRU_NODE_THREAD=y")
    address = f'NTRU_NODE_UDP_GATEWAY="127.0.0.1:{port}"'
    theirs = Application.write(tmp_path, THREADED, *settings, address)
    shutil.copytree(MINIMAL / "boards", tmp_path / "boards")
    theirs.build("native_sim", "-S", "ntru-udp", env=os.environ)
    assert (
        cli.main(["provision", str(fleet), "--node", "7", "--build", str(tmp_path / "build")]) == 0
    )
    command = [theirs.output("zephyr/zephyr.exe"), f"--flash={fleet}/nodes/node-7.flash"]

    with running(command, tmp_path) as says:
        wait_for("a backlog", lambda: says("sent 2: error 0, waiting 3"))
        assert says("early 1") and says("state connecting")
    with gateway(fleet, port=port) as served, running(command, tmp_path) as says:
        wait_for(
            "a reading of the second boot", lambda: query(fleet, "SELECT boot FROM nodes") == [(2,)]
        )
        assert says("state online")
        assert cli.main(["provision", str(fleet), "--node", "7", "--revoke"]) == 0
        served.wait_for_line("again: 1 nodes")
        wait_for("the notice", lambda: says("state revoked"))
    packs = [json.loads(it) for (it,) in query(fleet, "SELECT senml FROM readings ORDER BY id")]
    assert [(it[0]["v"], it[2].get("vs"), it[3]["v"], it[4]["vb"]) for it in packs[:3]] == [
        (1, "unknown", count, count == 1) for count in range(3)
    ]


@pytest.mark.zephyr
@pytest.mark.parametrize(
    ("board", "settings", "sentences"),
    [
        (
            "nucleo_f401re",
            ["NTRU_NODE_COSTS=y", "MAIN_STACK_SIZE=512"],
            [
                "a flash partition labelled ntru_partition",
                "Choose the UART to the gateway",
                "needs a chosen ntru,power-model",
                "CONFIG_MAIN_STACK_SIZE must be at least 2560",
            ],
        ),
        pytest.param(
            "native_sim",
            ['NTRU_NODE_UDP_GATEWAY="gateway.local:6878"'],
            ["an IP address and a port"],
            marks=pytest.mark.full,
        ),
    ],
)
def test_a_node_that_cannot_work_does_not_build(tmp_path, board, settings, sentences):
    theirs = Application.write(tmp_path, EMPTY, "NTRU=y", "NTRU_NODE=y", *settings)
    result = theirs.try_build(board, "--cmake-only")
    assert not result.ok
    for sentence in sentences:
        assert sentence in " ".join(result.output.split()), result.output
