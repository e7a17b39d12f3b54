# SPDX-License-Identifier: Apache-2.0
"""Getting the peers' sources, and running them."""

import hashlib
import io
import re
import tarfile
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric import x25519

from bench import __main__ as command
from bench import host, rows, targets
from bench.peers import crates, driver, recipes
from scripts.emulators import model
from scripts.env import Unavailable


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """A machine with empty caches and an empty PATH."""
    for name in ("CARGO_HOME", "NTRU_CACHE", "PATH"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setattr(crates, "_failures", {})
    return tmp_path


def downloaded(root):
    path = root / "CARGO_HOME/registry/cache/registry/example-1.0.0.crate"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz") as archive:
        for name in ("src/a.c", "doc/b.c"):
            member = tarfile.TarInfo(f"example-1.0.0/{name}")
            member.size = 6
            archive.addfile(member, io.BytesIO(b"int a;"))
    return crates.Crate("example", "1.0.0", hashlib.sha256(path.read_bytes()).hexdigest())


def test_a_crate_is_unpacked_into_the_cache(bare):
    folder = crates.require(downloaded(bare))
    assert folder.parent == bare / "NTRU_CACHE"
    assert (folder / "src/a.c").read_text() == "int a;"


def test_only_the_wanted_folders_are_unpacked(bare):
    folder = crates.require(downloaded(bare)._replace(only=("doc/",)))
    assert list(folder.rglob("*.c")) == [folder / "doc/b.c"]


def test_a_crate_with_another_checksum_is_refused(bare):
    with pytest.raises(Unavailable, match="pinned SHA-256"):
        crates.require(downloaded(bare)._replace(sha256="0" * 64))
    assert not list((bare / "NTRU_CACHE").rglob("*.c"))


def test_without_cargo_the_run_says_so(bare, capsys):
    assert command.main(["--set", "ml-kem-512"]) == 1
    assert re.search("Not measured: ml-kem-512: install .* cargo", capsys.readouterr().out)


def test_a_cargo_that_fails_is_reported(bare):
    (bare / "PATH/cargo").write_text("#!/bin/sh\nexit 101\n")
    (bare / "PATH/cargo").chmod(0o755)
    with pytest.raises(Unavailable, match="could not download the crate ntru"):
        crates.require(crates.LIBNTRU)


def attempt(job, *arguments):
    try:
        return job(*arguments)
    except Unavailable as error:
        pytest.skip(str(error))


def test_ml_kem_runs_with_the_sizes_of_its_standard():
    found = attempt(driver.measure, "cortex-m0", "ml-kem-512")
    assert [(row.operation, row.public_key_bytes, row.ciphertext_bytes) for row in found] == [
        (operation, 800, 768) for operation in rows.OPERATIONS
    ]
    assert all(row.ram_bytes > row.stack_bytes for row in found)  # its SHAKE uses the heap


def test_a_peer_that_gives_another_secret_is_never_a_row(monkeypatch):
    recipe = attempt(recipes.PEERS["ml-kem-512"])
    # With these keys decapsulation succeeds, but rejects implicitly.
    monkeypatch.setitem(
        recipes.PEERS, "ml-kem-512", lambda: replace(recipe, keys=lambda: bytes(range(256)) * 10)
    )
    with pytest.raises(rows.WrongResult, match="another secret"):
        driver.measure("cortex-m0", "ml-kem-512")


@pytest.mark.full
@pytest.mark.parametrize(
    ("core", "name"),
    [
        (model.RV32, recipes.MLKEM_NATIVE),
        ("cortex-m0", recipes.MLKEM_NATIVE),
        ("cortex-m4", recipes.WOLFSSL_MLKEM),
    ],
)
def test_a_tuned_ml_kem_gives_the_bytes_of_pqclean(core, name):
    """A round trip would also pass with a wrong hash."""
    plain = attempt(driver.round_trip, "cortex-m0", "ml-kem-768")
    tuned = attempt(driver.round_trip, core, name)
    assert tuned.sizes == (1184, 1088)
    assert tuned.keys[:1184] == plain.keys[:1184]
    assert (tuned.ciphertext, tuned.secret) == (plain.ciphertext, plain.secret)


@pytest.mark.full
def test_wolfssl_computes_x25519():
    trip = attempt(driver.round_trip, "cortex-m4", recipes.WOLFSSL_X25519)
    private = x25519.X25519PrivateKey.from_private_bytes(trip.keys[32:64])
    assert private.public_key().public_bytes_raw() == trip.keys[:32] != trip.ciphertext
    assert trip.secret[:32] == private.exchange(
        x25519.X25519PublicKey.from_public_bytes(trip.ciphertext)
    )


@pytest.mark.full
def test_the_host_pair(monkeypatch):
    monkeypatch.setattr(host, "ROUNDS", 3)
    found = attempt(host.measure)
    assert [row.key for row in found] == [targets.HOST_PEER, targets.HOST]
    assert all(row.ciphertext_bytes == 1047 and row.stack_bytes > 100 for row in found)
