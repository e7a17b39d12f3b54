# SPDX-License-Identifier: Apache-2.0
"""./run battery, and the power models that it reads."""

import re
from xml.etree import ElementTree

import pytest

from bench import measure
from scripts.battery import command as battery
from scripts.battery import runs
from scripts.battery.lifetime import Habits, Node
from scripts.emulators import power_model
from scripts.emulators.power_model import BadPowerModel, Usage
from scripts.env import Unavailable

MODEL = """\
/* run-microamp = <9>; { */
/ {
	other { clock-frequency = <1>; };
	power {
		compatible = "ntru,power-model";
		supply-microvolt = <2000000>; // two cells
		clock-frequency = <DT_FREQ_M(1)>;
		run-microamp = < 0x3e8 >;
		run-source = "a; {made} // up";
		send-microamp = <10000>;
		link-bytes-per-second = <1000>;
		flash-microamp = <4000>;
		flash-write-ns-per-byte = <1000000>;
		flash-erase-us-per-page = <2048000>;
		idle-nanoamp = <10000>;
		sleep-nanoamp = <10>;
	};
};
"""


@pytest.fixture
def saved(tmp_path):
    def saved(text=MODEL):
        (path := tmp_path / "my board.overlay").write_bytes(text.encode())
        return str(path)

    return saved


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            status = battery.main(["--set", "EES443EP1", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def figure(pattern, output):
    return float(re.search(pattern, output)[1].replace(",", ""))


def test_a_day_in_round_numbers(saved):
    # A second of computing, half a second of sending, and half a second of flash.
    reading = Usage(1_000_000, sent=500, written=250, erased=250)
    node = Node(power_model.load(saved()), Habits(reading, Usage(idle=7), Usage()), 100)
    idle = 2 * 10e-6 * (86_400 - 200)
    expected = {"computing": 0.2, "line": 1.0, "flash": 0.4, "idle": idle}
    assert node.joules_a_day(100) == pytest.approx(expected)
    assert node.days(100) == pytest.approx(720 / (1.6 + idle))
    assert node.days(0) == pytest.approx(100e-3 / 10e-6 / 24)
    assert node.most_per_day() == pytest.approx(43_200)


def test_a_model_saved_on_windows_reads_the_same(saved):
    model = power_model.load(saved())
    assert (model.run_microamp, model.run_source) == (1000, "a; {made} // up")
    assert power_model.load(saved("\ufeff" + MODEL.replace("\n", "\r\n"))) == model


def test_an_overlay_may_change_the_model_and_name_what_it_does_not_define(saved):
    text = "#include <freq.h>\n" + MODEL.replace("power {", "model: power {")
    text += "&model { run-microamp = <(2 * 21)>; };\n&uart0 { pins = <&port PIN(1, 2)>; };"
    model = power_model.load(saved(text))
    assert (model.run_microamp, model.clock_frequency) == (42, 1_000_000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no node is compatible"),
        (MODEL.replace("< 0x3e8 >", "<(2 * RUN)>"), "run-microamp is '<(2 * RUN)>'"),
        (MODEL.replace("< 0x3e8 >", "<0>"), "needs run-microamp"),
        (MODEL.replace("sleep-nanoamp", "sleep-microamp"), "no property 'sleep-microamp'"),
        (MODEL.replace("< 0x3e8 >", "<(-5)>"), "run-microamp is"),
        (MODEL.replace("// two cells", "= ;"), "line 6"),
        (MODEL + "&power { send-microamp = <1>; };", "several nodes"),
        pytest.param(" " * 1_000_001, "larger than", id="huge"),
    ],
)
def test_a_bad_model_names_the_cause(saved, text, cause):
    with pytest.raises(BadPowerModel, match=re.escape(cause)):
        power_model.load(saved(text))


def test_raw_takes_its_cycles_from_the_benchmark(run):
    rows = measure.measure(measure.Build("cortex-m0", "ees443ep1", "constant-time", "fast"))
    cycles = next(row.cycles for row in rows if row.operation == "encrypt")
    status, output = run("--mode", "raw", "--per-day", 100, "--battery", 1000)
    assert status == 0
    assert figure(r"([\d,]+) cycles", output) == cycles

    awake = 100 * (cycles / 48e6 + 610 / 11520)
    days = 1000 * 3600 / (13 * awake + 3 * (86_400 - awake))
    assert figure(r"an estimated ([\d,.]+) days", output) == pytest.approx(days, abs=0.06)


@pytest.mark.parametrize(("core", "milliamp"), [("cortex-m0", 3), ("cortex-m4", 0.65)])
def test_a_modelled_report_assumes_no_sleep(run, core, milliamp):
    days = figure(r"an estimated ([\d,.]+) days", run("--core", core)[1])
    assert 0.95 < days / (225 / milliamp / 24) < 1


def test_a_sleep_that_the_firmware_may_not_take_gives_no_figure(run, saved):
    own = ["--mode", "raw", "--power-model", saved(MODEL.replace("idle-nanoamp = <10000>;", ""))]
    status, output = run(*own)
    assert (status, "days" in output, "needs idle-nanoamp" in output) == (1, False, True)
    output = run(*own, "--idle-ua", 25, "--per-day", 0.001)[1]
    assert figure(r"an estimated ([\d,.]+) days", output) == 375


@pytest.mark.parametrize("core", ["cortex-m0", "cortex-m4"])
def test_a_longer_sealed_reading_costs_more(run, core):
    short, long = (run("--core", core, "--payload", size)[1] for size in (0, 500))
    sent = [figure(r"([\d,]+) bytes", output) for output in (short, long)]
    assert sent[0] in range(610 + 48 + 11, 610 + 48 + 14)
    assert sent[1] - sent[0] in range(498, 505)
    assert figure(r"([\d,]+) cycles", long) > figure(r"([\d,]+) cycles", short)


def test_figures_of_your_own_and_the_plot(run, saved, tmp_path):
    own = ["--mode", "raw", "--power-model", saved(), "--cycles", 10**6, "--radio", 5, 4880]
    status, output = run(*own, "--per-day", 100, "--plot", tmp_path / "life.svg")
    assert status == 0
    assert figure(r"computing +[\d,.]+ +([\d,.]+)", output) == 2000
    assert figure(r"line +[\d,.]+ +([\d,.]+)", output) == 10_000
    days = figure(r"an estimated ([\d,.]+) days", output)
    words = "".join(ElementTree.parse(tmp_path / "life.svg").getroot().itertext())
    assert f"100 a day: {days:,.1f} days" in words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--per-day", "3,000"], "without a comma"),
        (["--per-day", "nan"], "not a number from"),
        (["--battery", "0"], "not a number from"),
        (["--board", "nrf52840dk"], "--set is for a modelled report"),
        (["--set", "ees1"], "ees743ep1"),
        (["--plot", "life.txt"], "must end in .svg or .png"),
        (["--mode", "raw", "--payload", "50"], "at most 49 bytes"),
        (["--power-model", "absent.dts"], "No such file"),
        (["--mode", "raw", "--per-day", "1e7"], "a day has time for at most"),
        (["--mode", "raw", "--plot", "absent/life.png"], "absent/life.png: No such file"),
    ],
)
def test_a_bad_request_names_the_cause(run, arguments, cause):
    status, output = run(*arguments)
    assert status != 0
    assert cause in output


@pytest.mark.parametrize(("per_day", "handshakes"), [(0.5, 0.5), (100, 1), (131_072, 2)])
def test_a_session_pays_for_its_answers_and_handshakes(saved, per_day, handshakes):
    """At 2 V, 1,000 cycles take 2 uJ, and a byte on the link 20 uJ."""
    reading, renewal = Usage(1000, sent=3, received=1), Usage(50_000, sent=70, received=30)
    habits = Habits(reading, Usage(idle=1), renewal)
    joules = Node(power_model.load(saved()), habits, 1).joules_a_day(per_day)
    assert joules["computing"] == pytest.approx(2e-6 * (per_day + 50 * handshakes))
    assert joules["line"] == pytest.approx(20e-6 * (4 * per_day + 100 * handshakes))


def test_a_session_outlasts_sealed_mode(run):
    output = run("--mode", "session", "--idle-ua", 5)[1]
    days = r"an estimated ([\d,.]+) days"
    assert figure(days, output) > 2 * figure(days, run("--mode", "sealed", "--idle-ua", 5)[1])


def test_each_state_has_its_own_price():
    usage = Usage(asleep=100, off=1000, radio_sending=1, radio_listening=2, printed=11_520)
    expected = {"sleep": 948e-6, "off": 300e-6, "radio": 56.76e-3, "console": 9.9e-3}
    assert power_model.load("nrf52840").price(usage) == pytest.approx(expected)
    assert power_model.load("stm32l073").price(Usage(wakes=4)) == pytest.approx({"waking": 4.08e-6})


@pytest.mark.parametrize("board", runs.BOARDS)
def test_without_zephyr_it_prices_the_record_and_says_so(board, monkeypatch, capsys):
    def absent():
        raise Unavailable("no Zephyr")

    monkeypatch.setattr(battery.zephyr, "require", absent)
    assert battery.main(["--board", board]) == 0
    output = capsys.readouterr().out
    assert "Nothing ran now" in output
    assert figure(r"\(([\d.]+) years\)", output) >= 3
    assert battery.main(["--board", board, "--record"]) == 1


def test_a_run_is_not_priced_by_a_model_that_lacks_one_of_its_states(saved, capsys):
    model = saved(MODEL.replace("sleep-nanoamp = <10>;", ""))
    assert battery.main(["--recorded", "--power-model", model]) == 1
    assert "needs sleep-nanoamp" in capsys.readouterr().err
