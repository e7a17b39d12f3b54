# SPDX-License-Identifier: Apache-2.0
"""The rows of Streamlined NTRU Prime, and that a wrong result is never one."""

import pytest

from bench import rows
from bench.sntrup import measure, plain, products
from scripts.emulators import api

BUILD = measure.builds("sntrup653")[0]


@pytest.mark.full
def test_rows_of_a_real_run():
    keygen, encrypt, decrypt = measure.measure(BUILD)
    assert keygen.stages.keys() | decrypt.stages.keys() == {*measure.STAGES, "other"}
    assert all(row.stages["other"] < row.cycles / 20 for row in (keygen, encrypt, decrypt))
    assert encrypt.flash_bytes < decrypt.encrypt_decrypt_flash_bytes < keygen.all_flash_bytes
    assert encrypt.multipliers["sparse"] == pytest.approx(encrypt.stages["products"], rel=0.01)


@pytest.mark.full
def test_another_secret_is_never_a_row(monkeypatch):
    monkeypatch.setattr(api.Api, "decapsulate", lambda *arguments: b"\1" * 32)
    with pytest.raises(rows.WrongResult, match="another secret"):
        measure.measure(BUILD)


@pytest.mark.full
def test_another_product_is_never_a_figure(monkeypatch):
    monkeypatch.setattr(plain, "multiply", lambda a, b, q: a)
    with pytest.raises(rows.WrongResult, match="another product"):
        products.measure(BUILD.core, BUILD.set)
