# SPDX-License-Identifier: Apache-2.0
"""ntru flash, with `cp` for a programmer."""

import os
from pathlib import Path

import pytest
from intelhex import IntelHex

from ntru.console import Failure
from ntru.fleet import folder as fleet
from ntru.fleet import images, node_files, provision
from ntru.keys import records
from ntru.update import first_flash
from tests.host.tools import fake_builds
from tests.host.tools.test_fleet import NRF, SMALL, files, joins

M0 = images.BOARDS[images.DEFAULT_BOARD]
SEED = b"NTRP\1\2"
#: It also writes down the file's name, and ends with the code that it is given.
PROGRAMMER = ("sh", "-c", 'cp "$0" chip.hex; echo "$0" | tee name; exit "$1"', "{}")


def flash(ntru, *options, code=0):
    return ntru("flash", "fleet", "--node", 7, *options, "--", *PROGRAMMER, code)


def chip(target=M0):
    found = dict(images.segments(Path("chip.hex").read_bytes()))
    return {name: found[at] for name, (at, _) in target.partitions.items()}


def test_each_try_has_its_own_seed_and_success_leaves_nothing_to_flash(ntru):
    ntru("provision", "fleet", "--node", 7, *SMALL)
    before = files()
    assert not any(SEED in each or SEED.hex().upper().encode() in each for each in before.values())
    assert "sh ended with 3" in flash(ntru, code=3).err
    first = chip()
    assert files() == before

    assert flash(ntru, "--json").json["deleted"] == ["fleet/nodes/node-7.hex"]
    assert records.describe(chip()["seed"]) == {"kind": "seed record", "generation": 0}
    assert chip()["seed"] != first["seed"] and joins(chip())
    assert not Path(Path("name").read_text().strip()).parent.exists()
    assert before.keys() - files().keys() == {"fleet/nodes/node-7.hex"}
    assert "--renew" in flash(ntru).err


def test_a_seed_in_an_image_is_not_used(ntru):
    ntru("provision", "fleet", "--node", 7, *SMALL)
    os.remove("fleet/firmware.json")
    parts, old = node_files.read(Path("fleet"), 7).parts, images.padded(records.seed(bytes(32)))
    Path("fleet/nodes/node-7.hex").write_bytes(images.to_hex(M0, {**parts, "seed": old}))
    assert flash(ntru).code == 0
    assert chip()["seed"] != old and joins(chip())


def test_an_image_that_waited_through_a_rotation_is_named(ntru):
    ntru("provision", "fleet", "--node", 7, *SMALL)
    ntru("keygen", "fleet/gateway.2.key", *SMALL)
    assert "retired" not in flash(ntru, code=1).err
    os.remove("fleet/gateway.key")
    assert "If it was retired" in flash(ntru).err


def test_raw_records_with_firmware(ntru):
    made = provision.provision("fleet", [7], "ees401ep2")
    record, seed = made.nodes[7].read_bytes(), made.seeds[7].read_bytes()
    IntelHex({0x08000000: 1}).write_hex_file("code.hex")
    assert "give --board" in flash(ntru).err
    assert flash(ntru, "--board", images.DEFAULT_BOARD, "--firmware", "code.hex").code == 0
    assert chip()["record"].startswith(record) and not chip()["seed"].startswith(seed)
    assert IntelHex("chip.hex")[0x08000000] == 1
    assert not list(Path("fleet").glob("node-*.bin"))


def test_a_chip_with_a_generator_gets_no_seed(ntru):
    ntru("provision", "fleet", "--node", 7, "--board", NRF, *SMALL)
    assert flash(ntru).code == 0
    assert len(images.segments(Path("chip.hex").read_bytes())) == 2
    assert joins(chip(images.BOARDS[NRF]))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: lines[:-8], "damaged or cut short"),
        (lambda lines: lines[:8], "cut short"),
        (lambda lines: ["hello"], "not Intel HEX"),
    ],
)
def test_a_damaged_image_is_not_flashed(ntru, spoil, cause):
    ntru("provision", "fleet", "--node", 7, *SMALL)
    image = Path("fleet/nodes/node-7.hex")
    image.write_text("\n".join(spoil(image.read_text().splitlines())))
    assert cause in flash(ntru).err
    assert image.exists() and not Path("chip.hex").exists()


def test_what_is_refused_keeps_the_files(ntru):
    ntru("provision", "fleet", "--node", 7, *SMALL)
    before = files()
    assert ntru("flash", "fleet", "--node", 7, "--", "true").code == 2
    assert "absent: No such file" in ntru("flash", "fleet", "--node=7", "--", "absent", "{}").err
    assert f"not made for {NRF}" in flash(ntru, "--board", NRF).err
    with pytest.raises(KeyboardInterrupt), fleet.claimed(Path("fleet"), 7):
        assert "by another run" in flash(ntru).err
        raise KeyboardInterrupt
    assert files() == before and not Path("chip.hex").exists()


def test_a_fleet_from_a_csv_file_has_a_first_flash_with_mcuboot(ntru):
    fake_builds.with_mcuboot(Path("build"), ["NTRU_KEYS=y"], 0x08000000)
    Path("devices.csv").write_text("id\n7\n")
    ntru("provision", "fleet", "--csv", "devices.csv", "--build", "build", *SMALL)
    found = dict(images.segments(first_flash.merged(Path("build"), Path("fleet"), 7)))
    assert list(found) == [0x08000000, 0x0800C000, 0x08020000, 0x08030000]
    assert joins({"keys": found[0x08020000], "record": found[0x08030000]})

    fake_builds.with_mcuboot(Path("build"), ["NTRU_KEYS=y", "NTRU_RANDOM_SEED=y"])
    with pytest.raises(Failure, match="ntru flash"):
        first_flash.merged(Path("build"), Path("fleet"), 7)
