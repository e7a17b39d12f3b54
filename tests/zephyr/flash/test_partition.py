# SPDX-License-Identifier: Apache-2.0
"""Firmware with one ntru_partition, built and provisioned as a user would."""

import os
import re

import pytest

from ntru import cli
from scripts import process
from scripts.emulators.processes import free_port, wait_for
from scripts.env import ROOT
from tests.host.gateway.support import gateway, query
from tests.zephyr.application import EMPTY, Application
from tests.zephyr.flash import emulated

pytestmark = [pytest.mark.zephyr, pytest.mark.full]

NODE = ("NTRU=y", "NTRU_NODE=y")
M0 = "ntru_stm32f072b_disco"

# Some 190 of these readings go round the ring.
BUSY = """#include <ntru/node.h>

int main(void)
{
	static const char padding[48];
	struct ntru_node_status status;
	size_t unused;

	if (ntru_node_start(NULL) != 0) {
		return 0;
	}
	for (int count = 0;; count++) {
		const struct ntru_value values[] = {
			NTRU_NUMBER("count", NULL, count),
			NTRU_BYTES("padding", padding, sizeof(padding)),
		};
		const int err = ntru_node_send(values, 2);

		k_thread_stack_space_get(k_current_get(), &unused);
		printk("sent %d: error %d, stack %zu\\n", count, err, unused);
		ntru_node_status(&status);
		ntru_node_sleep(K_MSEC(status.waiting > 2 ? 1000 : 40));
	}
}
"""

ONE_PARTITION = """
/delete-node/ &ntru_keys_partition;
/delete-node/ &ntru_queue_partition;
/delete-node/ &ntru_provision_partition;
/delete-node/ &ntru_seed_partition;
/delete-node/ &storage_partition;

&flash0 {
	partitions {
		ntru_partition: partition@1c000 {
			reg = <0x1c000 DT_SIZE_K(16)>;
		};
	};
};
"""


def ntru(*arguments):
    assert cli.main(list(map(str, arguments))) == 0


def test_a_cortex_m0_follows_its_keys_round_the_ring(tmp_path):
    """It has 16 KB of RAM, so its keys are used in place, and no generator, so it has a seed."""
    theirs = Application.write(tmp_path, BUSY, *NODE, "INIT_STACKS=y", "THREAD_STACK_INFO=y")
    (tmp_path / "app.overlay").write_text(ONE_PARTITION)
    theirs.build(M0)
    fleet, chip = tmp_path / "fleet", tmp_path / "chip.hex"
    ntru("provision", fleet, "--node=7", "--build", tmp_path / "build")
    firmware = theirs.output("zephyr/zephyr.hex")
    ntru("flash", fleet, "--node=7", "--firmware", firmware, "--", "cp", "{}", chip)
    machine = f"""
        include @{ROOT}/boards/ntru/{M0}/support/machine.resc
        sysbus LoadHEX @{chip}
        runMacro $reset
    """

    with emulated.running(tmp_path, machine, "usart1", "usart3") as site:
        site.hear("boot 1,")
        with site.gateway():
            site.wait_for_reading(1, 220)
        # A new gateway needs a handshake, with keys that have moved since the boot.
        ntru("keygen", fleet / "gateway.2.key")
        with site.gateway():
            site.hear("the gateway's key is now")
            site.wait_for_reading(1, 440)
        os.remove(fleet / "gateway.key")
        with site.gateway():
            site.wait_for_reading(1, len(site.readings()) + 10)
            site.renode("machine Reset")
            site.hear("boot 2,")
            site.wait_for_reading(2, 3)
        counts = sorted(each["count"] for each in site.readings() if each["boot"] == 1)
        sent = re.findall(r"sent (\d+): error (-?\d+), stack (\d+)", site.log.split("boot 2,")[0])
    assert counts == list(range(len(counts))) and len(counts) >= len(sent)
    assert {error for _, error, _ in sent} == {"0"} and int(sent[-1][2]) >= 128, sent[-1]


def test_the_factory_image_writes_the_partition(tmp_path):
    minimal, port, fleet = ROOT / "samples/minimal_node", free_port(), tmp_path / "fleet"
    builds = {
        "factory": [f"-DDTC_OVERLAY_FILE={minimal}/boards/native_sim.overlay"],
        "minimal_node": [f'-DCONFIG_NTRU_NODE_UDP_GATEWAY="127.0.0.1:{port}"'],
    }
    for name, options in builds.items():
        command = ["west", "build", "--board=native_sim", f"--build-dir={tmp_path / name}"]
        result = process.run([*command, ROOT / "samples" / name, "--", *options], 600, capture=True)
        assert result.ok, result.output

    def started(name, output):
        program = [tmp_path / name / "zephyr/zephyr.exe", f"--flash={tmp_path}/flash.bin"]
        return process.started(["stdbuf", "-oL", *program], output=output)

    with (tmp_path / "log").open("wb") as log:
        with started("factory", log):
            said = wait_for(
                "a port", lambda: re.search(r"/dev/pts/\d+", (tmp_path / "log").read_text())
            )
            serial = ("provision", fleet, f"--serial={said[0]}")
            ntru(*serial, "--node=6")
            assert cli.main([*map(str, serial), "--node=7"]) != 0
            ntru(*serial, "--node=7", "--erase")
        with gateway(fleet, port=port), started("minimal_node", log):
            assert wait_for("a reading", lambda: query(fleet, "SELECT node FROM readings"))[0] == (
                7,
            )


LAYOUT = """
/ {{ chosen {{ ntru,link-uart = &usart1; }}; }};

&flash0 {{
	partitions {{
		ntru_partition: partition@{start:x} {{
			reg = <{start} DT_SIZE_K({kilobytes})>;
		}};
	}};
}};
"""


@pytest.mark.parametrize(
    ("start", "kilobytes", "sentences"),
    [
        (0x61000, 128, ["boundaries of erase sectors", "two erase sectors", "beyond the end"]),
        (0x8000, 32, ["the image reaches into ntru_partition"]),
    ],
)
def test_a_layout_that_cannot_work_does_not_build(tmp_path, start, kilobytes, sentences):
    main = "#include <ntru/node.h>\n" + EMPTY.replace("0", "ntru_node_start(NULL)")
    theirs = Application.write(tmp_path, main, *NODE)
    (tmp_path / "app.overlay").write_text(LAYOUT.format(start=start, kilobytes=kilobytes))
    result = theirs.try_build("nucleo_f401re")
    assert not result.ok
    for sentence in sentences:
        assert sentence in result.output, result.output
