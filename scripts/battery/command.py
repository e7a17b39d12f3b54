# SPDX-License-Identifier: Apache-2.0
"""Estimates the days that a node lives on a battery, from a set, a mode and a rate of reports."""

import argparse
import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path

from ntru import keys
from ntru.native import cbuild, core
from scripts.battery import report_cost
from scripts.battery.lifetime import Node, Report
from scripts.emulators import firmware, power_model, session_node
from scripts.emulators.machine import Fault
from scripts.emulators.power_model import BadPowerModel, PowerModel
from scripts.env import Unavailable, say

CR2032 = 225
PAYLOAD_MAX = 16384
PLOT_FORMATS = (".svg", ".png")


class Refused(Exception):
    """The request has no answer. The message says why."""


def _between(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        try:
            value: float = kind(text)
            if low <= value <= high:
                return value
        except ValueError:
            pass
        what = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a {what} from {low} to {high}, without a comma or a unit"
        )

    return number


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run battery",
        description=__doc__,
        epilog="example: ./run battery --set ees443ep1 --per-day 144 --plot life.svg",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "--set",
        type=str.lower,
        choices=cbuild.SETS,
        default=keys.DEFAULT_SET,
        metavar="NAME",
        help="the parameter set (default: %(default)s)",
    )
    add(
        "--mode",
        choices=("sealed", "session", "raw"),
        default="sealed",
        help="a report is a sealed message (default), a session's record, or one bare ciphertext",
    )
    add(
        "--per-day",
        type=_between(float, 0.001, 10**9),
        default=3000,
        metavar="N",
        help="reports a day (default: %(default)s)",
    )
    add(
        "--battery",
        type=_between(float, 0.001, 10**9),
        default=CR2032,
        metavar="MAH",
        help="its capacity in mAh (default: %(default)s, a CR2032)",
    )
    add(
        "--payload",
        type=_between(int, 0, PAYLOAD_MAX),
        default=32,
        metavar="BYTES",
        help="the length of a reading (default: %(default)s)",
    )
    add(
        "--core",
        choices=tuple(power_model.BOARD_OF),
        default="cortex-m0",
        help="default: %(default)s",
    )
    add("--profile", choices=firmware.PROFILES, default="fast", help="default: %(default)s")
    add(
        "--power-model",
        metavar="FILE",
        help="a devicetree file with an ntru,power-model node (default: the STM32F072's for "
        "cortex-m0, the nRF52840's for cortex-m4)",
    )
    add(
        "--radio",
        nargs=2,
        type=_between(float, 0.001, 10**9),
        metavar=("MA", "BITS"),
        help="in place of the model's link: the current while sending, and the bits a second",
    )
    add(
        "--idle-ua",
        type=_between(float, 0.001, 10**9),
        metavar="N",
        help="in place of the model's: what your node draws between reports, in microamperes",
    )
    add(
        "--cycles",
        type=_between(int, 1, 10**12),
        metavar="N",
        help="in place of the cycle model: what you measured for one report",
    )
    add("--plot", type=Path, metavar="FILE", help="draw life against rate, as .svg or .png")
    options = parser.parse_args(arguments)
    if options.plot and options.plot.suffix.lower() not in PLOT_FORMATS:
        parser.error(f"the name after --plot must end in {' or '.join(PLOT_FORMATS)}")
    if options.radio and options.radio[1] < 8:
        parser.error("--radio needs at least 8 bits a second")
    if options.mode == "raw" and options.payload > (
        most := report_cost.longest_message(options.set)
    ):
        parser.error(f"a bare ciphertext of {options.set} holds at most {most} bytes")
    if options.mode == "session" and options.core != "cortex-m0":
        parser.error("a session is modelled only on the cortex-m0")
    if options.mode == "session" and not 1 <= options.payload <= session_node.READING_MAX:
        parser.error(
            f"a session is modelled with readings of 1 to {session_node.READING_MAX} bytes"
        )
    return options


def _power_model(options: argparse.Namespace) -> PowerModel:
    model = power_model.load(options.power_model or power_model.BOARD_OF[options.core])
    if options.radio:
        milliamp, bits = options.radio
        model = dataclasses.replace(
            model,
            send_microamp=round(1000 * milliamp),
            receive_microamp=round(1000 * milliamp),
            link_bytes_per_second=round(bits / 8),
            link_source="from --radio",
        )
    if options.idle_ua:
        nanoamp = round(1000 * options.idle_ua)
        model = dataclasses.replace(model, idle_nanoamp=nanoamp, idle_source="from --idle-ua")
    if not (model.send_microamp and model.link_bytes_per_second):
        raise Refused("the power model needs send-microamp and link-bytes-per-second, or --radio")
    if not model.idle_nanoamp:
        raise Refused(
            "the power model needs idle-nanoamp, or --idle-ua: what the node draws between "
            "reports. That is sleep-nanoamp only if the firmware enters that sleep"
        )
    return model


def _report(options: argparse.Namespace) -> Report:
    build = (options.core, options.set, options.profile)
    if options.mode == "raw":
        report = report_cost.raw(*build)
    elif options.mode == "session":
        report = report_cost.in_session(options.set, options.profile, options.payload)
    else:
        report = report_cost.sealed(*build, options.payload)
    if options.cycles:
        return dataclasses.replace(report, cycles=options.cycles, cycles_source="from --cycles")
    return report


def show(node: Node, per_day: float, title: str) -> None:
    model, report = node.model, node.report
    joules = node.joules_a_day(per_day)
    days = node.days(per_day)

    print(f"{title}, {per_day:,.10g} reports a day: an estimated {days:,.1f} days\n")
    print(f"  {'':12}  {'uJ a report':>12}  {'mJ a day':>12}  {'share':>7}")
    for name, spent in joules.items():
        each = "" if name == "idle" else f"{1e6 * spent / per_day:,.1f}"
        print(f"  {name:12}  {each:>12}  {1e3 * spent:12,.1f}  {spent / sum(joules.values()):7.1%}")

    computing = ("cryptography",)
    idle = ("sending", "flash")
    print(
        f"\nComputing the cryptography shortens life by "
        f"{1 - days / node.days(per_day, computing):.1%}, or by "
        f"{1 - node.days(per_day, idle) / node.days(0):.1%} on a node that is otherwise idle."
    )
    print(
        f"Sending costs {joules['sending'] / joules['cryptography']:,.2f} times as much. At this "
        f"current it costs more on any link below {node.break_even_bits_per_second():,.0f} bit/s.\n"
    )
    print(f"cycles   {report.cycles:,} ({report.cycles_source})")
    print(f"running  {model.describe()}")
    print(
        f"sending  {report.bytes_sent:,} bytes, {model.send_microamp / 1e3:g} mA at "
        f"{8 * model.link_bytes_per_second:,} bit/s ({model.link_source})"
    )
    if handshake := report.handshake:
        print(f"answer   {report.bytes_received:,} bytes, and no time spent waiting for it")
        print(
            f"daily    a handshake of {handshake.cycles:,} cycles and "
            f"{handshake.bytes_sent + handshake.bytes_received:,} bytes"
        )
    if report.flash_bytes:
        print(f"flash    {model.flash_microamp / 1e3:g} mA ({model.flash_source})")
    print(f"idle     {model.idle_nanoamp / 1e3:,g} uA ({model.idle_source})")
    print("Left out: the sensor, the console, a radio's own protocol, and self-discharge.")


def _run(options: argparse.Namespace) -> None:
    node = Node(_power_model(options), _report(options), options.battery)
    if options.per_day > node.most_per_day():
        raise Refused(f"a day has time for at most {int(node.most_per_day()):,} such reports")

    title = f"{options.set.upper()}, {options.mode}, {options.core}, {options.battery:,.10g} mAh"
    show(node, options.per_day, title)
    if options.plot:
        from scripts.battery import chart  # Matplotlib takes a second to load.

        chart.write(options.plot, node, options.per_day, title)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(parse(arguments))
    except (Refused, BadPowerModel, Fault, Unavailable, cbuild.BuildError, core.NtruError) as error:
        say(f"./run battery: {error}")
    except OSError as error:
        say(f"./run battery: {error.filename}: {error.strerror}")
    else:
        return 0
    return 1
