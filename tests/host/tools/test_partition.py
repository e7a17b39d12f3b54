# SPDX-License-Identifier: Apache-2.0
"""Provisioning for firmware with one ntru_partition."""

from pathlib import Path

import pytest
from intelhex import IntelHex

from ntru.fleet import images, provision
from ntru.keys import records
from ntru.update import first_flash
from tests.host.tools import fake_builds
from tests.host.tools.test_flash import SEED, flash
from tests.host.tools.test_fleet import SMALL, files, joins

PLACE = {"ntru_partition": (0x20000, 0x4000)}
RAW = {"record": ".bin", "keys": ".key.bin"}
NAMES = {records.NODE: "record", records.SEED: "seed", records.NODE_KEY: "keys"}


def parts_of(image):
    assert records.describe(image)["kind"] == "node image"
    return {NAMES[record[5]]: record for record in records.unbundled(image)}


def chip():
    ((address, image),) = images.segments(Path("chip.hex").read_bytes())
    assert address == 0x08020000 and len(image) % 32 == 0
    return parts_of(image)


@pytest.mark.parametrize("seed", [[], ["NTRU_RANDOM_SEED=y"]])
def test_a_seed_is_made_for_each_try_and_only_where_it_is_needed(ntru, seed):
    fake_builds.image(Path("build"), ["NTRU_NODE=y", *seed], 0x08000000, **PLACE)
    said = ntru("provision", "fleet", "--node", 7, "--build", "build", *SMALL).out
    assert b"ntru_partition at 0x08020000" in said
    waiting = images.segments(Path("fleet/nodes/node-7.hex").read_bytes())
    assert not any(SEED in content for _, content in waiting)
    flash(ntru, code=1)
    first = chip()
    assert flash(ntru).code == 0 and joins(chip())
    assert (chip()["seed"] != first["seed"]) if seed else chip().keys() == {"record", "keys"}
    assert "fleet/nodes/node-7.hex" not in files()


def test_raw_records_make_an_image_too(ntru):
    fake_builds.image(Path("build"), ["NTRU_NODE=y"], 0x08000000, **PLACE)
    provision.provision("fleet", [7], "ees401ep2")
    raw = {name: Path(f"fleet/node-7{end}").read_bytes() for name, end in RAW.items()}
    assert flash(ntru, "--build", "build").code == 0
    assert chip() == {name: records.trimmed(record) for name, record in raw.items()}


def test_a_damaged_image_and_firmware_in_its_way_are_refused(ntru):
    fake_builds.image(Path("build"), ["NTRU_NODE=y"], 0x08000000, **PLACE)
    ntru("provision", "fleet", "--node", 7, "--build", "build", *SMALL)
    IntelHex({0x08020010: 1}).write_hex_file("code.hex")
    assert "overlaps" in flash(ntru, "--firmware", "code.hex").err
    image = Path("fleet/nodes/node-7.hex")
    image.write_text("\n".join(image.read_text().splitlines()[:-8]))
    assert "damaged or cut short" in flash(ntru).err
    assert not Path("chip.hex").exists()


def test_a_first_flash_with_mcuboot(ntru):
    fake_builds.with_mcuboot(Path("build"), [])
    fake_builds.image(Path("build/node"), ["NTRU_NODE_MODE_SESSION=y"], 0, **PLACE)
    ntru("provision", "fleet", "--node", 7, "--build", "build", *SMALL)
    found = dict(images.segments(first_flash.merged(Path("build"), Path("fleet"), 7)))
    assert list(found) == [0, 0xC000, 0x20000] and joins(parts_of(found[0x20000]))
