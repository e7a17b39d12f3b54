# SPDX-License-Identifier: Apache-2.0
"""`ntru manage` and the files that it reads, as far as no gateway is needed."""

import base64

import pytest

from ntru import cli
from ntru.fleet import backups
from ntru.fleet.provision import provision
from ntru.keys import keyfiles
from tests.host.gateway.plain_backup import plain_backup


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    provision(folder := tmp_path_factory.mktemp("keys"), [1, 2], "ees401ep2")
    return folder


SAVED = {
    "as printed": lambda text: text.encode(),
    "by Notepad": lambda text: text.encode("utf-8-sig"),
    "by PowerShell": lambda text: text.encode("utf-16"),
    "with times": lambda text: ("[12:00] " + text.replace("\n", "\n[12:00] ")).encode(),
    "in a log": lambda text: f"ntru backup\r\n{text}totals: accepted=1\r\n".encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_backup_reads_however_it_was_saved(made, tmp_path, save):
    text = plain_backup(made)
    (file := tmp_path / "saved").write_bytes(save(text))
    lines = [line.split()[2] for line in text.splitlines()[:-1]]
    assert backups.read_backup(file) == list(map(base64.b64decode, lines)) and len(lines) == 3
    assert backups.private_keys(file) == backups.private_keys(made) != []


def test_the_last_backup_of_a_log_counts(made, tmp_path):
    key, first, second, end = plain_backup(made).splitlines(keepends=True)
    (file := tmp_path / "log").write_text(
        key + first + second + end + key + second + end.replace("nodes=2", "nodes=1")
    )
    assert len(backups.read_backup(file)) == 2


def test_a_key_file_is_a_credential_too(made, tmp_path):
    (key,) = backups.private_keys(made / "gateway.keys.bin")
    (tmp_path / "gateway.key").write_bytes(keyfiles.encode(key, "pem"))
    assert backups.private_keys(tmp_path) == [key]


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda lines: [lines[0][:80], lines[0][80:], *lines[1:]], "line 1 is damaged, wrapped"),
        (lambda lines: [lines[0], lines[1][:99] + lines[1][100:], *lines[2:]], "line 2 is damaged"),
        (lambda lines: lines[1:], "has 2 records, and its last line counts 3"),
        (lambda lines: lines + lines[:1], "last backup is cut short"),
        (lambda lines: [], "is not a backup"),
    ],
)
def test_a_bad_backup_is_refused_before_the_port_is_opened(made, tmp_path, capsys, spoil, says):
    (file := tmp_path / "saved").write_text("\n".join(spoil(plain_backup(made).splitlines())))
    assert cli.main(["manage", str(tmp_path / "no port"), "restore", str(file)]) == 1
    assert says in capsys.readouterr().err


def test_what_would_lose_a_key_is_refused_before_the_port_is_opened(made, tmp_path, capsys):
    start = ["manage", str(tmp_path / "no port"), "--key", str(made), "key", "rotate"]
    assert cli.main(start) == 2
    assert "give --backup FILE" in capsys.readouterr().err
    (file := tmp_path / "gateway.backup").write_text("the only copy")
    assert cli.main([*start, "--backup", str(file)]) == 1
    assert "--force replaces it" in capsys.readouterr().err


def test_an_enrolment_needs_its_public_key(made, tmp_path):
    line = (made / "node-1.enrol.txt").read_text().strip()
    start, key = line.rsplit(" ", 1)
    (file := tmp_path / "enrol.txt").write_text(f"{start} \r\n{key}\r\n")
    assert backups.read_enrolments(file) == [line]
    file.write_text(f"{start} \n{line}")
    with pytest.raises(ValueError, match="add the public key that node 1 prints"):
        backups.read_enrolments(file)
