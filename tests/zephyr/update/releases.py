# SPDX-License-Identifier: Apache-2.0
"""Robot keywords: good and bad releases of the node, and a client on its serial port."""

import asyncio
import json
import os
import random
import re
import struct
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile
from smpclient import SMPClient
from smpclient.requests.image_management import ImageErase, ImageStatesWrite
from smpclient.requests.os_management import ResetWrite
from smpclient.transport.serial import SMPSerialRawTransport

# Twister does not put the project on Robot's path.
ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT), str(ROOT / "tools")]

from ntru.console import Failure  # noqa: E402
from ntru.update import signing_key  # noqa: E402
from ntru.update.image import Image  # noqa: E402
from ntru.update.smp_device import Device, connected  # noqa: E402
from scripts import process  # noqa: E402
from scripts.demo import signed_build  # noqa: E402
from scripts.emulators.host import link  # noqa: E402

#: Seconds, for a machine that is busy with other work.
PATIENCE = 300
SLOT_0 = 0xC000
UNDEFINED_INSTRUCTION = b"\x00\xde"
#: A whole program: a stack, an entry, and code that writes SYSRESETREQ to AIRCR.
RESETS = struct.pack(
    "<II4HII", 0x20001000, SLOT_0 + 0x209, 0x4801, 0x4902, 0x6001, 0xE7FE, 0xE000ED0C, 0x05FA0004
)


class releases:  # Robot wants the name of the file.
    ROBOT_LIBRARY_SCOPE = "TEST"

    def release_from(self, build, folder):
        self.build, self.folder = Path(build), Path(folder)
        self.port = str(self.folder / "port")
        self.matched = {}

    def _offset_of(self, symbol):
        with open(self.build / "sensor_node/zephyr/zephyr.elf", "rb") as file:
            (found,) = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name(symbol)
            return (found["st_value"] & ~1) - SLOT_0

    def release(self, version, flaw="", requested: bool = False):
        """A signed file. If `requested` it fills the slot, and asks for a trial by itself."""
        code = bytearray((self.build / "sensor_node/zephyr/zephyr.bin").read_bytes())
        # Each version has pages of its own, and so a size of its own.
        code += random.Random(version).randbytes(5000 * int(version.split(".")[1]))
        key = None
        if flaw == "wrong answer":
            # The compiler copies the table's first answer into the code.
            start = self._offset_of("answers") + 4
            code = code.replace(code[start : start + 4], b"oops")
        elif flaw == "crash":
            start = self._offset_of("main")
            code[start : start + 2] = UNDEFINED_INSTRUCTION
        elif flaw == "no code":
            del code[0x200:-5000]
        elif flaw == "resets":
            code[0x200:] = RESETS + re.search(rb"ntru-board=.*?\0", code)[0]
        elif flaw == "foreign key":
            signing_key.make(key := self.folder / "foreign.pem")
        (plain := self.folder / "release.bin").write_bytes(code)
        file = self.folder / f"{version}-{flaw.replace(' ', '-')}.bin"
        options = ["--pad"] if requested else []
        signed_build.sign(self.build / "sensor_node", plain, version, file, key, options)

        signed = bytearray(file.read_bytes())
        if flaw == "altered code":
            signed[len(code) // 2] ^= 1
        elif flaw == "altered version":
            signed[20] += 1
        elif flaw == "altered signature":
            signed[-1] ^= 1
        else:
            assert flaw in ("", "wrong answer", "crash", "no code", "resets", "foreign key"), flaw
        file.write_bytes(signed)
        return str(file)

    def run_update(self, verb, *arguments, status: int, says):
        command = [sys.executable, "-m", "ntru.update", verb, self.port, *arguments]
        env = os.environ | {"PYTHONPATH": f"{ROOT}:{ROOT / 'tools'}"}
        result = process.run([*command, f"--timeout={PATIENCE}"], 3 * PATIENCE, env, capture=True)
        assert result.status == status and re.search(says, result.output, re.S), result

    def client_confirms(self, file):
        """As `mcumgr image confirm` does. Returns the refusal, if any."""

        async def confirm():
            async with connected(self.port, PATIENCE, print) as device:
                await device.unlock(lambda: None, PATIENCE)
                await device.ask(ImageStatesWrite(hash=Image.load(Path(file)).hash, confirm=True))

        try:
            asyncio.run(confirm())
        except Failure as error:
            return str(error)
        return ""

    def client_should_be_locked_out(self, file):
        image, refusals = Image.load(Path(file)), []

        async def act():
            async with connected(self.port, PATIENCE, print) as device:
                requests = (ImageStatesWrite(hash=image.hash), ImageErase(), ResetWrite())
                for attempt in (device.upload(image), *map(device.ask, requests)):
                    try:
                        await attempt
                    except Failure as error:
                        refusals.append(bool(re.search(r"EACCESSDENIED|rc=11\b", str(error))))

        asyncio.run(act())
        assert refusals == [True] * 4, refusals

    def over_the_air(self, action, file):
        """Through the courier, which has paired. `action` is a method of Device."""
        image = Image.load(Path(file))

        async def act():
            adapter = str(self.folder / "adapter")
            async with SMPClient(SMPSerialRawTransport(), adapter, PATIENCE) as client:
                device = Device(client)
                await getattr(device, action)(image)
                if action == "upload":
                    assert (await device.slots())[1].hash == image.hash

        asyncio.run(act())

    def next_match(self, machine, pattern):
        """In the machine's log, after the last match. The first group if any, or None."""
        log = (self.folder / f"{machine}.log").read_text(errors="replace")
        if found := re.compile(pattern).search(log, self.matched.get(machine, 0)):
            self.matched[machine] = found.end()
            return found[found.lastindex or 0]
        return None

    def lines_should_follow(self, text, *expected):
        assert re.search(".*".join(map(re.escape, expected)), text, re.S), (expected, text)

    def no_reading_should_be_missing(self, *boots: int):
        """The gateway has printed readings of just these boots, each from the first, in order."""
        log = (self.folder / "gateway.log").read_text(errors="replace")
        packs = map(json.loads, re.findall(r"(\[\{.*)\n", log))
        found = [{each["n"]: each.get("v") for each in pack} for pack in packs]
        numbers = list(dict.fromkeys((each["boot"], each["seq"]) for each in found))
        counts = {boot: sum(each[0] == boot for each in numbers) for boot in boots}
        assert all(counts.values()), numbers
        assert numbers == [(boot, seq) for boot in boots for seq in range(counts[boot])], numbers

    def hello_counters_should_rise(self, at_least: int):
        """A resent hello is the same bytes. A new one has a higher counter. A boot may resume."""
        messages = link.unframe((self.folder / "line.bin").read_bytes())
        hellos = dict.fromkeys(message for message in messages if len(message) > 1000)
        counters = [int.from_bytes(hello[12:16], "big") for hello in hellos]
        resumptions = {message for message in messages if message[8:12] == b"\xff" * 4}
        assert len(counters) + len(resumptions) >= at_least, counters
        assert counters == sorted(set(counters)), counters

    def gateway_should_accept_all_sent(self, count: int):
        """Sealed messages, of which a gateway refuses any with a counter that it has seen."""
        gateway = link.Gateway((self.folder / "gateway.bin").read_bytes())
        gateway.feed((self.folder / "line.bin").read_bytes())
        assert (gateway.accepted, gateway.dropped) == (count, {})
