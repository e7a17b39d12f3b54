# SPDX-License-Identifier: Apache-2.0
"""./run bench: its rows, that a wrong result stops it, and that --check can fail."""

import json
from dataclasses import replace

import pytest

from bench import __main__ as command
from bench import measure, publish, rows, suite, targets
from bench.rows import Key
from scripts.emulators import api

BASELINE = rows.load(command.BASELINE)
BUILD = measure.Build("cortex-m0", "ees443ep1", "constant-time", "fast")
ENCRYPT = Key(*BUILD, "encrypt")
UNTARGETED = ENCRYPT._replace(variant="product-form")


@pytest.fixture
def check(monkeypatch, tmp_path, capsys):
    """--check of a run that equals a baseline exactly on its targets, but for the given change."""
    on_target = rows.index(BASELINE)
    for key, field, limit in targets.targets(on_target):
        on_target[key] = replace(on_target[key], **{field: limit})
    monkeypatch.setattr(command, "BASELINE", tmp_path / "baseline.json")
    command.BASELINE.write_text(rows.dumps(on_target.values()))

    def run(key=ENCRYPT, field="cycles", change=lambda value: value, words=("--check",)):
        measured = dict(on_target)
        if change:
            measured[key] = replace(measured[key], **{field: change(getattr(measured[key], field))})
        else:
            del measured[key]
        monkeypatch.setattr(suite, "run", lambda *arguments: measured.values())
        return command.main(words), capsys.readouterr().out

    return run


def test_check_passes_on_the_targets(check):
    status, output = check()
    assert status == 0
    assert output.endswith(", 0 failed\n")


def test_check_fails_one_past_any_target(check):
    every = list(targets.targets(rows.index(BASELINE)))
    assert len(every) == 4 * (3 + 3 + 2 + 1) + 9 + 15 * 3 + 3 + 2 + 10 + 1
    for key, field, limit in every:
        status, output = check(key, field, lambda value: value + 1)
        assert status == 1
        assert f"FAILED: {key}: {field} is {limit + 1:,}, over the target" in output


def test_a_plain_run_fails_if_the_host_is_slower_than_libntru(check):
    assert check(words=())[0] == 0
    status, output = check(targets.HOST, "cycles", lambda value: value + 1, words=())
    assert status == 1
    assert "slower than libntru" in output


@pytest.mark.parametrize("field", ["cycles", "ram_bytes", "flash_bytes"])
def test_check_fails_just_past_two_per_cent(check, field):
    assert check(UNTARGETED, field, lambda value: value * 102 // 100)[0] == 0
    status, output = check(UNTARGETED, field, lambda value: value * 102 // 100 + 1)
    assert status == 1
    assert f"FAILED: {UNTARGETED}: {field}" in output


def test_check_reports_an_improvement_and_passes(check):
    status, output = check(change=lambda value: value // 2)
    assert status == 0
    assert f"Better: {ENCRYPT}" in output


@pytest.mark.parametrize("key", [ENCRYPT, UNTARGETED])
def test_check_fails_on_a_row_that_was_not_measured(check, key):
    assert check(key, change=None)[0] == 1


def test_check_fails_when_the_real_code_gets_slower(monkeypatch, capsys):
    options = measure._options
    monkeypatch.setattr(
        measure, "_options", lambda build: replace(options(build), extra=("SECRET_ADDRESSES",))
    )
    monkeypatch.setattr(suite, "run", lambda *arguments: measure.measure(BUILD))
    assert command.main(["--check", "--set", "EES443EP1"]) == 1
    failures = [line for line in capsys.readouterr().out.splitlines() if f"{ENCRYPT}: cy" in line]
    assert "over the target" in failures[0]
    assert "from the baseline" in failures[1]


def test_rows_of_a_real_run(monkeypatch, tmp_path):
    monkeypatch.setattr(measure, "builds", lambda name: [BUILD])
    monkeypatch.setattr(suite.avr, "SETS", ())
    assert command.main(["--set", "ees443ep1", "--json", str(tmp_path / "rows.json")]) == 0
    found = json.loads((tmp_path / "rows.json").read_text())
    assert [(row["variant"], row["operation"]) for row in found] == [
        *(("constant-time", operation) for operation in ("keygen", "encrypt", "decrypt")),
        *(("constant-time-kem", operation) for operation in ("encrypt", "decrypt")),
    ]
    for row in found:
        assert (row["core"], row["set"], row["profile"]) == ("cortex-m0", "ees443ep1", "fast")
        assert sum(row["stages"].values()) == row["cycles"]
        assert row["ram_bytes"] > row["stack_bytes"] + 6 * 443
        assert row["ciphertext_bytes"] == 610
        # 13 mA at 3 V and 48 MHz
        assert row["microjoules"] == pytest.approx(row["cycles"] / 48 * 0.039, abs=0.1)
    keygen, encrypt, decrypt = found[:3]
    assert encrypt["flash_bytes"] < decrypt["flash_bytes"] < decrypt["encrypt_decrypt_flash_bytes"]
    assert keygen["stages"].keys() | encrypt["stages"].keys() == {*measure.STAGES, "other"}
    # Hashing is a third of encryption, so it would show here if a stage's function were renamed.
    assert encrypt["stages"]["other"] < encrypt["cycles"] / 8


@pytest.mark.parametrize("method", ["decrypt", "decapsulate"])
def test_a_wrong_result_is_never_a_row(monkeypatch, method):
    real = getattr(api.Api, method)
    monkeypatch.setattr(api.Api, method, lambda *arguments: real(*arguments)[::-1])
    with pytest.raises(rows.WrongResult):
        measure.measure(BUILD)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--set", "ees1"], "ees443ep1"),
        (["--json", "no/such/folder/rows.json"], "cannot write"),
        (["--json", "."], "cannot write"),
        (["--check", "--set", "x25519"], "--check knows only"),
        (["--set", "ees443ep1", "--gateway"], "must come first"),
        (["--render", "--set", "ees443ep1"], "takes no --set"),
        (["--ours", "--set", "x25519"], "takes no peer"),
        (["--ours", "--check"], "takes no --ours"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(monkeypatch, capsys, words, complaint):
    monkeypatch.delattr(suite, "run")
    with pytest.raises(SystemExit):
        command.main(words)
    assert complaint in capsys.readouterr().err


@pytest.mark.parametrize("name", command.OTHERS)
def test_another_benchmark_gets_the_words_after_its_option(monkeypatch, name):
    monkeypatch.setattr(f"bench.{name}.main", len)
    assert command.main([f"--{name}"]) == 0
    assert command.main([f"--{name}", "--help", "x"]) == 2


@pytest.mark.parametrize("text", ["", "[]", "{}", "[1]", '[{"core": "host"}]', "<<<<<<< HEAD"])
def test_a_damaged_baseline_is_named(monkeypatch, tmp_path, text):
    monkeypatch.setattr(command, "BASELINE", tmp_path / "baseline.json")
    command.BASELINE.write_text(text)
    with pytest.raises(SystemExit, match=r"baseline\.json"):
        command.main(["--check"])


def test_a_baseline_with_a_bom_and_crlf_reads_the_same(tmp_path):
    (tmp_path / "b.json").write_text(rows.dumps(BASELINE), "utf-8-sig", newline="\r\n")
    assert rows.load(tmp_path / "b.json") == BASELINE


def test_update_of_one_set_keeps_the_other_rows(monkeypatch, tmp_path):
    monkeypatch.setattr(command, "BASELINE", tmp_path / "baseline.json")
    command.BASELINE.write_text(rows.dumps(BASELINE))
    monkeypatch.setattr(publish, "files", lambda found: {tmp_path / "page": b"%d" % len(found)})
    fresh = replace(rows.index(BASELINE)[ENCRYPT], cycles=1)
    monkeypatch.setattr(suite, "run", lambda *arguments: [fresh])
    assert command.main(["--update", "--set", "ees443ep1"]) == 0
    assert rows.load(command.BASELINE) == [fresh if r.key == ENCRYPT else r for r in BASELINE]
    assert (tmp_path / "page").read_text() == str(len(BASELINE))


def test_update_changes_nothing_without_the_peers(monkeypatch):
    monkeypatch.setattr(
        suite, "run", lambda names, missing, *_: missing.append("rsa-2048") or BASELINE
    )
    monkeypatch.delattr(publish, "write")
    with pytest.raises(SystemExit, match="unchanged"):
        command.main(["--update"])


def test_ours_measures_every_set_but_no_peer_and_times_nothing(monkeypatch):
    calls = []
    monkeypatch.setattr(suite, "run", lambda *arguments: calls.append(arguments) or BASELINE[:1])
    command.main(["--ours"])
    ((names, _, timed, _),) = calls
    assert set(names) == {row.set for row in BASELINE if row.variant != rows.PEER}
    assert not timed


def test_check_needs_no_peer_and_no_row_of_the_comparison_alone():
    checked = {row.variant for row in BASELINE if targets.is_checked(row.key)}
    assert not checked & {rows.PEER, rows.PUBLIC_KEM}
