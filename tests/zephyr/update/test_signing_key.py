# SPDX-License-Identifier: Apache-2.0
"""Which keys a build may sign with."""

import os
import runpy
import shutil
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec

from scripts import process
from scripts.env import ROOT

checker = runpy.run_path(str(ROOT / "sysbuild/signing_key.py"))
check, BadKey = checker["check"], checker["BadKey"]


def write(file, key, form=forms.PrivateFormat.PKCS8, passphrase=None):
    lock = forms.BestAvailableEncryption(passphrase) if passphrase else forms.NoEncryption()
    file.write_bytes(key.private_bytes(forms.Encoding.PEM, form, lock))
    return file


@pytest.fixture
def key():
    return ec.generate_private_key(ec.SECP256R1())


@pytest.fixture
def mcuboot(tmp_path):
    (folder := tmp_path / "mcuboot/samples").mkdir(parents=True)
    (folder / "public.pem").write_text("-----BEGIN PUBLIC KEY-----\n")
    write(folder / "known.pem", ec.generate_private_key(ec.SECP256R1()))
    return folder.parent


def test_a_key_of_ones_own_passes(tmp_path, mcuboot, key, capsys):
    check(write(tmp_path / "own.pem", key), mcuboot, "ECDSA_P256", False)
    assert capsys.readouterr().err == ""


def test_a_published_key_is_known_in_another_form(tmp_path, mcuboot, capsys):
    key = forms.load_pem_private_key((mcuboot / "samples/known.pem").read_bytes(), None)
    copy = write(tmp_path / "production.pem", key, forms.PrivateFormat.TraditionalOpenSSL)
    copy.write_bytes(b"Ours\r\n" + copy.read_bytes().replace(b"\n", b"\r\n"))
    with pytest.raises(BadKey, match=r"published samples/known\.pem"):
        check(copy, mcuboot, "", False)
    check(copy, mcuboot, "", True)
    assert "anyone can sign" in capsys.readouterr().err


def test_an_unusable_key_is_refused_with_the_cause(tmp_path, mcuboot, key):
    (tmp_path / "utf16.pem").write_text(write(tmp_path / "own.pem", key).read_text(), "utf-16")
    write(tmp_path / "locked.pem", key, passphrase=b"secret")
    causes = {
        "missing.pem": "No such file",
        "mcuboot": "Is a directory",
        "mcuboot/samples/public.pem": "not a private key",
        "utf16.pem": "saved as ASCII",
        "locked.pem": "passphrase",
        "own.pem": "is ECDSA_P256, but MCUboot is built for RSA",
    }
    for name, cause in causes.items():
        with pytest.raises(BadKey, match=cause):
            check(tmp_path / name, mcuboot, "RSA", False)


@pytest.fixture
def real_mcuboot():
    command = ["west", "list", "--format={abspath}", "mcuboot"]
    result = process.run(command, 120, cwd=Path(os.environ["ZEPHYR_BASE"]), capture=True)
    assert result.ok, result.output
    return Path(result.output.strip())


@pytest.mark.zephyr
def test_each_of_mcuboots_root_keys_is_refused(real_mcuboot, tmp_path):
    files = sorted(real_mcuboot.glob("root-*.pem"))
    assert len(files) >= 4
    for file in files:
        with pytest.raises(BadKey, match="published"):
            check(Path(shutil.copy(file, tmp_path / "ours.pem")), real_mcuboot, "", False)


def configure(tmp_path, sample, *options, sysbuild=True):
    command = ["west", "build", "--cmake-only", "--board=ntru_nrf52840dk", f"-d{tmp_path}/build"]
    command += ["--sysbuild"] if sysbuild else []
    result = process.run([*command, ROOT / "samples" / sample, "--", *options], 280, capture=True)
    assert result.status not in (0, None), result.output
    return " ".join(result.output.split())


@pytest.mark.zephyr
@pytest.mark.full
@pytest.mark.parametrize(
    ("sample", "options", "reason"),
    [
        ("sensor_node", [], "MCUboot's published"),
        ("gateway", ["-DSB_CONFIG_BOOT_SIGNATURE_TYPE_RSA=y"], "MCUboot's published"),
        ("gateway", ["-DSB_CONFIG_BOOT_SIGNATURE_TYPE_NONE=y"], "must be signed"),
        ("gateway", ['-DSB_CONFIG_BOOT_SIGNATURE_KEY_FILE="root-ec-p256.pem"'], "absolute path"),
    ],
)
def test_sysbuild_stops_without_a_key_of_ones_own(tmp_path, sample, options, reason):
    assert reason in configure(tmp_path, sample, "-DSB_CONFIG_BOOTLOADER_MCUBOOT=y", *options)


@pytest.mark.zephyr
@pytest.mark.full
def test_mcumgr_over_ble_does_not_build_without_authentication(tmp_path):
    options = ["BOOTLOADER_MCUBOOT", "NTRU_UPDATE", "MCUMGR_TRANSPORT_BT"]
    output = configure(
        tmp_path, "sensor_node", *(f"-DCONFIG_{name}=y" for name in options), sysbuild=False
    )
    assert "mcumgr over BLE must be authenticated" in output


@pytest.mark.zephyr
@pytest.mark.full
def test_mcuboot_must_have_the_applications_slots(tmp_path, key):
    (other := tmp_path / "other.overlay").write_text("/ { };\n")
    output = configure(
        tmp_path,
        "gateway",
        "-DSB_CONFIG_BOOTLOADER_MCUBOOT=y",
        f'-DSB_CONFIG_BOOT_SIGNATURE_KEY_FILE="{write(tmp_path / "own.pem", key)}"',
        f"-Dmcuboot_EXTRA_DTC_OVERLAY_FILE={other}",
    )
    assert "are not the application's" in output
