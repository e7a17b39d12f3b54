# SPDX-License-Identifier: Apache-2.0
"""./run battery, and the power models that it reads."""

import re
from xml.etree import ElementTree

import pytest

from bench import measure
from scripts.battery import command as battery
from scripts.battery.lifetime import Node, Report
from scripts.emulators import power_model
from scripts.emulators.power_model import BadPowerModel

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
    node = Node(power_model.load(saved()), Report(1_000_000, "", 500, 250), 100)
    idle = 2 * 10e-6 * (86_400 - 200)
    expected = {"cryptography": 0.2, "sending": 1.0, "flash": 0.4, "idle": idle}
    assert node.joules_a_day(100) == pytest.approx(expected)
    assert node.days(100) == pytest.approx(720 / (1.6 + idle))
    assert node.days(0) == pytest.approx(100e-3 / 10e-6 / 24)
    assert node.most_per_day() == pytest.approx(43_200)
    assert node.break_even_bits_per_second() == pytest.approx(40_000)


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
    assert figure(r"cycles +([\d,]+) \(model", output) == cycles

    awake = 100 * (cycles / 48e6 + 610 / 11520)
    days = 1000 * 3600 / (13 * awake + 3 * (86_400 - awake))
    assert figure(r"an estimated ([\d,.]+) days", output) == pytest.approx(days, abs=0.06)


@pytest.mark.parametrize(("core", "milliamp"), [("cortex-m0", 3), ("cortex-m4", 0.5)])
def test_the_samples_last_no_longer_than_their_idle_current_allows(run, core, milliamp):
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
    assert figure(r"cycles +([\d,]+)", long) > figure(r"cycles +([\d,]+)", short)


def test_figures_of_your_own_and_the_plot(run, saved, tmp_path):
    own = ["--mode", "raw", "--power-model", saved(), "--cycles", 10**6, "--radio", 5, 4880]
    status, output = run(*own, "--per-day", 100, "--plot", tmp_path / "life.svg")
    assert status == 0
    assert figure(r"cryptography +([\d,.]+)", output) == 2000
    assert figure(r"sending +([\d,.]+)", output) == 10_000
    days = figure(r"an estimated ([\d,.]+) days", output)
    words = "".join(ElementTree.parse(tmp_path / "life.svg").getroot().itertext())
    assert f"100 a day: {days:,.1f} days" in words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--per-day", "3,000"], "without a comma"),
        (["--per-day", "nan"], "not a number from"),
        (["--battery", "0"], "not a number from"),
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
    report = Report(1000, "", 3, bytes_received=1, handshake=Report(50_000, "", 70, 0, 30))
    joules = Node(power_model.load(saved()), report, 1).joules_a_day(per_day)
    assert joules["cryptography"] == pytest.approx(2e-6 * (per_day + 50 * handshakes))
    assert joules["sending"] == pytest.approx(20e-6 * (4 * per_day + 100 * handshakes))


def test_a_session_outlasts_sealed_mode(run):
    output = run("--mode", "session", "--idle-ua", 5)[1]
    days = r"an estimated ([\d,.]+) days"
    assert figure(days, output) > 2 * figure(days, run("--mode", "sealed", "--idle-ua", 5)[1])
    assert figure(r"a handshake of ([\d,]+) cycles", output) > 10**6
