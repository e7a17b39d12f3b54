# SPDX-License-Identifier: Apache-2.0
"""`./run demo`: a Cortex-M0 sensor node encrypts readings to a gateway, both in Renode."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from scripts.demo import battery_life, in_renode, live_page, on_host, over_ble, readings_file
from scripts.demo.readings_file import Reading
from scripts.emulators import power_model
from scripts.env import Unavailable, debian, say, zephyr


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run demo",
        description="A Cortex-M0 sensor node encrypts readings to a gateway, both in Renode.",
        epilog="example: ./run demo --readings samples/sensor_node/readings.csv",
    )
    parser.add_argument(
        "--readings",
        type=Path,
        default=readings_file.DEFAULT,
        metavar="FILE",
        help="what the sensor measures: a CSV file with the columns temperature (degrees Celsius) "
        f"and humidity (percent), and at most {readings_file.MAX_READINGS} rows",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--sealed",
        action="store_true",
        help="one NTRU encryption for each reading, in place of a session; needs Zephyr",
    )
    where.add_argument(
        "--update",
        action="store_true",
        help="a signed update of a running nRF52840 node, through mcumgr; needs Zephyr",
    )
    where.add_argument(
        "--ble",
        action="store_true",
        help="three Bluetooth nodes beside the Cortex-M0, with one reading each; needs Zephyr",
    )
    where.add_argument(
        "--host",
        action="store_true",
        help="run the same link code on this computer, without Zephyr or Renode",
    )
    parser.add_argument(
        "--recorded",
        action="store_true",
        help="for the battery life, use the record of a run in place of a new one",
    )
    parser.add_argument(
        "--web",
        type=int,
        nargs="?",
        const=0,
        metavar="PORT",
        help="show nodes on the Linux gateway's live page, on loopback (default: any free port)",
    )
    options = parser.parse_args(arguments)
    if options.web is not None and (options.sealed or options.update):
        parser.error("--web runs sessions, and takes no --sealed or --update")
    if options.web is not None and options.ble:
        parser.error("the Linux gateway has no Bluetooth, so --web takes no --ble")
    return options


def show(outcome: in_renode.Outcome, modelled: Sequence[int], sealed: bool) -> None:
    power = power_model.load(in_renode.BOARDS["sensor_node"])
    row_format = "  {:>3}  {:>11}  {:>10}  {:>12}  {:>9}  {:>9}  {:>6}  {:>9}".format
    mode = "sealed mode" if sealed else "in a session"

    print(f"\nDecrypted by the gateway ({outcome.set_name.upper()}, {mode}):\n")
    print(f"{'':32}{' to seal ':-^34}  {' to send ':-^17}")
    print(row_format("", "", "", "counter:", "model:", "estimate:", "", "estimate:"))
    print(
        row_format("seq", "temperature", "humidity", outcome.counted, "cycles", "uJ", "bytes", "uJ")
    )
    for row, cycles in zip(outcome.rows, modelled, strict=True):
        costs = [row.seal.count, cycles, 1e6 * power.run_joules(cycles)]
        costs += [row.transmit.count, row.transmit.microjoules]
        values = (f"{row.reading.temperature:.2f} Cel", f"{row.reading.humidity:.2f} %RH")
        print(row_format(row.sequence, *values, *(f"{cost:,.0f}" for cost in costs)))
    print(f"\nThe gateway's last line of SenML:\n  {outcome.rows[-1].json}\n")
    print(f"counter:  the node's own cycle counter, which in Renode counts {outcome.counted}.")
    print("model:    the instructions that it ran, priced as on a Cortex-M0 with no wait states.")
    print("estimate: the model's cycles, and the time on the UART, at")
    print(f"          {power.describe()}.")
    if sealed:
        print("Sealing the first reading also reserves counters in flash.")
    else:
        print(f"Before them, the node's handshake took {outcome.handshake:,} {outcome.counted}.")


def run_in_renode(env: dict[str, str], readings: list[Reading], sealed: bool) -> int:
    try:
        outcome, modelled = in_renode.run(env, readings, sealed)
    except in_renode.Failed as error:
        say(f"./run demo: {error}")
        return 1
    show(outcome, modelled, sealed)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(arguments)
    try:
        readings = readings_file.load(options.readings)
    except readings_file.BadReadings as error:
        say(f"./run demo: {error}")
        return 2

    try:
        debian.require(*debian.GROUPS["host"])
    except Unavailable as error:
        say(f"./run demo: {error}")
        return 1
    if not options.host:
        try:
            env = zephyr.require().env
        except Unavailable as error:
            for option in ("sealed", "update", "ble"):
                if getattr(options, option):
                    say(f"./run demo: --{option} needs Zephyr: {error}")
                    return 1
            say(f"Running the demo on the host instead of in Renode: {error}")
        else:
            if options.web is not None:
                return live_page.main(env, readings, options.web)
            if options.update:
                from scripts.demo import with_update  # Its client is installed with Zephyr.

                return with_update.main(env)
            if options.ble:
                return over_ble.main(env, readings)
            status = run_in_renode(env, readings, options.sealed)
            if status != 0 or options.sealed:
                return status
            return battery_life.main(None if options.recorded else env)
    if options.web is not None:
        return live_page.main(None, readings, options.web)
    return on_host.main(readings) or battery_life.main(None)
