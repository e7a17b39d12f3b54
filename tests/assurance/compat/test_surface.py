# SPDX-License-Identifier: Apache-2.0
"""Nothing that users can name has gone or changed, and the check of that can fail."""

import shutil

import pytest

from scripts.api import doxygen, headers, surface
from scripts.env import ROOT

PARTS = ("bench", "boards", "drivers", "dts", "include", "samples", "scripts", "subsys")
PARTS += ("sysbuild", "tools")


@pytest.fixture(scope="module")
def parsed():
    return headers.read(ROOT)


def test_the_list_and_the_source_agree(parsed):
    listed, present = surface.listed(ROOT), surface.of(ROOT, parsed)
    assert surface.missing(listed, present) == [], "users rely on these"
    assert surface.shown(ROOT, present) - listed == set(), "./run api adds them to the list"


def test_only_what_users_are_shown_is_promised(tmp_path):
    (tmp_path / "README.md").write_text("`ntru send --all`, with `CONFIG_NTRU_A=y` or `NTRU_B`.")
    shown = {"flag ntru send --all: no value", "flag ntru send argument 1: a value"}
    shown |= {"kconfig CONFIG_NTRU_A: bool", "kconfig CONFIG_NTRU_B: int", "macro a.h NTRU_C"}
    hidden = {"flag ntru send --al: no value", "command ntru spare", "kconfig CONFIG_NTRU: bool"}
    assert surface.shown(tmp_path, shown | hidden) == shown


def test_every_declaration_has_a_comment(parsed, tmp_path):
    assert headers.undocumented(parsed) == []
    (tmp_path / "include/ntru").mkdir(parents=True)
    (tmp_path / "include/ntru/a.h").write_text(
        "/** Does it. */\nint told(void);\nint bare(void);\n"
        "/** @name Sizes\n * @{ */\n#define SMALL 1\n#define LARGE 2\n/** @} */\n#define ALONE 3\n"
    )
    assert headers.undocumented(headers.read(tmp_path)) == [
        "include/ntru/a.h:3: bare has no comment",
        "include/ntru/a.h:9: ALONE has no comment",
    ]


def test_the_reference_has_every_declaration_and_no_old_page(parsed, tmp_path):
    (tmp_path / "old.html").touch()
    start = doxygen.write_html(ROOT, tmp_path).read_text()
    assert not (tmp_path / "old.html").exists()
    for header in parsed:
        page = header.name.replace("_", "__").replace(".h", "_8h.html")
        text = (tmp_path / page).read_text()
        assert page in start
        assert [item.name for item in header.items if f">{item.name}<" not in text] == []


def test_each_kind_of_loss_is_found(tmp_path):
    for part in PARTS:
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "run", tmp_path)
    edits = {
        "ntru_seal_begin": ("include/ntru/seal.h", "int ntru_seal_begin(", "int ntru_seal_start("),
        "ntru_wipe": ("include/ntru/ntru.h", "void *memory, size_t len", "void *memory, int len"),
        "NTRU_ACCEL_FALLBACK": ("drivers/ntru_accel/Kconfig", "NTRU_ACCEL_FALLBACK", "NTRU_SPARE"),
        "dma-memory": ("dts/bindings/crypto/ntru,accel.yaml", "  dma-memory:", "  memory:"),
        "--per-day": ("scripts/battery/command.py", '"--per-day"', '"--daily"'),
    }
    for file, old, new in edits.values():
        text = (tmp_path / file).read_text()
        assert text.count(old) == 1, old
        (tmp_path / file).write_text(text.replace(old, new))

    whole = surface.of(ROOT, headers.read(ROOT), ["battery"])
    gone = surface.missing(whole, surface.of(tmp_path, headers.read(tmp_path), ["battery"]))
    assert len(gone) == len(edits), gone
    assert all(any(name in line for line in gone) for name in edits)
