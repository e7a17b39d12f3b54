# SPDX-License-Identifier: Apache-2.0
"""Estimates how long a node lives on a battery, from a run of samples/battery_node in Renode."""

import argparse
import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path

from ntru import keys
from ntru.native import cbuild, core
from scripts.battery import metering, report_cost, runs
from scripts.battery.lifetime import CR2032, DAY, Habits, Node
from scripts.emulators import firmware, power_model, session_node
from scripts.emulators.machine import Fault
from scripts.emulators.power_model import BadPowerModel, PowerModel
from scripts.emulators.sample_build import Failed
from scripts.env import Unavailable, say, zephyr

PAYLOAD_MAX = 16384
PLOT_FORMATS = (".svg", ".png")
#: A Bluetooth node that has more to say stays connected, which the run does not show.
RUN_PER_DAY_MAX = DAY // 20
#: Any of these asks for a report in the cycle model, in place of a run.
MODELLED = {
    "set": keys.DEFAULT_SET,
    "mode": "sealed",
    "payload": 32,
    "core": "cortex-m0",
    "profile": "fast",
    "radio": None,
    "cycles": None,
}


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
        epilog="example: ./run battery --board nrf52840dk --per-day 144 --plot life.svg",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--board", choices=tuple(runs.BOARDS), help=f"default: {runs.DEFAULT.name}")
    add("--off", action="store_true", help="the node switches off between readings")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--recorded", action="store_true", help="use the record of a run, and need no Zephyr")
    source("--record", action="store_true", help="make that record anew")
    number = _between(float, 0.001, 10**9)
    add("--per-day", type=number, metavar="N", help="readings (default: 1440; modelled, 3000)")
    add(
        "--battery",
        type=number,
        default=CR2032,
        metavar="MAH",
        help="its capacity in mAh (default: %(default)s, a CR2032)",
    )
    add("--power-model", metavar="FILE", help="a devicetree file with an ntru,power-model node")
    add(
        "--idle-ua",
        type=number,
        metavar="N",
        help="in place of the model's: what your node draws between readings, in microamperes",
    )
    add("--plot", type=Path, metavar="FILE", help="draw life against rate, as .svg or .png")

    add = parser.add_argument_group(
        "a modelled report, in place of a run",
        "Nothing shows that such a node sleeps, so between reports it is taken to idle. Without "
        "--board, --power-model and --idle-ua ask for this too.",
    ).add_argument
    add(
        "--set",
        type=str.lower,
        choices=cbuild.SETS,
        metavar="NAME",
        help=f"the parameter set (default: {keys.DEFAULT_SET})",
    )
    add(
        "--mode",
        choices=("sealed", "session", "raw"),
        help="a report is a sealed message (default), a session's record, or one bare ciphertext",
    )
    add(
        "--payload",
        type=_between(int, 0, PAYLOAD_MAX),
        metavar="BYTES",
        help=f"the length of a reading (default: {MODELLED['payload']})",
    )
    add("--core", choices=tuple(power_model.BOARD_OF), help=f"default: {MODELLED['core']}")
    add("--profile", choices=firmware.PROFILES, help=f"default: {MODELLED['profile']}")
    add(
        "--radio",
        nargs=2,
        type=number,
        metavar=("MA", "BITS"),
        help="in place of the model's link: the current while sending, and the bits a second",
    )
    add(
        "--cycles",
        type=_between(int, 1, 10**12),
        metavar="N",
        help="in place of the cycle model: what you measured for one report",
    )

    options = parser.parse_args(arguments)
    modelled = [name for name in MODELLED if getattr(options, name) is not None]
    asks_for_run = options.board or options.off or options.recorded or options.record
    if modelled and asks_for_run:
        parser.error(f"--{modelled[0]} is for a modelled report, and not for a board's run")
    if asks_for_run or not (modelled or options.power_model or options.idle_ua):
        options.board = options.board or runs.DEFAULT.name
    options.per_day = options.per_day or (DAY / runs.INTERVAL if options.board else 3000)
    if options.board and options.per_day > RUN_PER_DAY_MAX:
        parser.error(f"a run holds for up to {RUN_PER_DAY_MAX} a day; for more, give a --mode")
    for name in MODELLED.keys() - modelled:
        setattr(options, name, MODELLED[name])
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


def _modelled(options: argparse.Namespace) -> tuple[PowerModel, Habits, str]:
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

    build = (options.core, options.set, options.profile)
    if options.mode == "raw":
        habits = report_cost.raw(*build)
    elif options.mode == "session":
        habits = report_cost.in_session(options.set, options.profile, options.payload)
    else:
        habits = report_cost.sealed(*build, options.payload)
    source = report_cost.SOURCES[options.core]
    if options.cycles:
        reading = dataclasses.replace(habits.reading, cycles=options.cycles)
        habits, source = dataclasses.replace(habits, reading=reading), "figure of --cycles"
    origin = f"Cycles are from the {source}. No firmware ran, so the node is taken never to sleep."
    return model, habits, origin


def _metered(options: argparse.Namespace) -> tuple[PowerModel, Habits, str]:
    board = runs.BOARDS[options.board]
    model = power_model.load(options.power_model or board.chip)
    if options.idle_ua:
        state = "off" if options.off else "sleep"
        own = {f"{state}_nanoamp": round(1000 * options.idle_ua), f"{state}_source": "--idle-ua"}
        model = dataclasses.replace(model, **own)
    env = None
    try:
        env = None if options.recorded else zephyr.require().env
    except Unavailable as error:
        if options.record:
            raise
        say(f"Using the record of a run: {error}")
    run, origin = metering.run_or_recall(board, env, options.off)
    if options.record:
        run.save(runs.path_of(board, options.off))
    return model, run.habits, origin


def _sources(model: PowerModel) -> dict[str, str]:
    """By the headings of PowerModel.price()."""
    return {
        "computing": model.describe(),
        "line": f"{model.send_microamp / 1e3:g} mA to send, at "
        f"{8 * model.link_bytes_per_second:,} bit/s ({model.link_source})",
        "radio": f"{model.radio_send_microamp / 1e3:g} mA to send and "
        f"{model.radio_receive_microamp / 1e3:g} mA to listen ({model.radio_source})",
        "flash": f"{model.flash_microamp / 1e3:g} mA ({model.flash_source})",
        "idle": f"{model.idle_nanoamp / 1e3:,g} uA ({model.idle_source})",
        "sleep": f"{model.sleep_nanoamp / 1e3:,g} uA ({model.sleep_source})",
        "off": f"{model.off_nanoamp / 1e3:,g} uA ({model.off_source})",
    }


def show(node: Node, per_day: float, title: str) -> None:
    model, reading = node.model, node.habits.reading
    joules, each = node.joules_a_day(per_day), model.price(reading)
    row = "  {:10}  {:>12}  {:>12}  {:>12}  {:>7}".format

    print(f"{title}, {per_day:,.10g} readings a day: {node.verdict(per_day)}\n")
    print(row("", "ms a reading", "uJ a reading", "mJ a day", "share"))
    for name, spent in joules.items():
        own = (1e3 * model.seconds(reading, name), 1e6 * each.get(name, 0))
        cells = [f"{it:,.1f}" if name in each and name != "sleep" else "" for it in own]
        print(row(name, *cells, f"{1e3 * spent:,.1f}", f"{spent / sum(joules.values()):.1%}"))
    counts = {
        "cycles": reading.cycles,
        "bytes sent": reading.sent,
        "bytes received": reading.received,
        "bytes of flash": reading.written,
    }
    listed = ", ".join(f"{count:,.0f} {what}" for what, count in counts.items() if count >= 1)
    print(f"\nA reading takes {listed}.\n")
    for name, source in _sources(model).items():
        if name in joules:
            print(f"{name:10} {source}")
    print("\nLeft out: the sensor, the rest of the board, and the cell's self-discharge.")


def _run(options: argparse.Namespace) -> None:
    if options.board:
        model, habits, origin = _metered(options)
        title = f"{options.board} over {runs.BOARDS[options.board].link}"
        title += ", switching off" if options.off else ""
    else:
        model, habits, origin = _modelled(options)
        title = f"{options.set.upper()}, {options.mode}, {options.core}"
    node, title = Node(model, habits, options.battery), f"{title}, {options.battery:,.10g} mAh"
    if options.per_day > node.most_per_day():
        raise Refused(f"a day has time for at most {int(node.most_per_day()):,} such readings")

    show(node, options.per_day, title)
    print(origin)
    if options.plot:
        from scripts.battery import chart  # Matplotlib takes a second to load.

        chart.write(options.plot, node, options.per_day, title)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(parse(arguments))
    except (Refused, BadPowerModel, Failed, Fault, Unavailable) as error:
        say(f"./run battery: {error}")
    except (cbuild.BuildError, core.NtruError) as error:
        say(f"./run battery: {error}")
    except OSError as error:
        say(f"./run battery: {error.filename}: {error.strerror}")
    else:
        return 0
    return 1
