# SPDX-License-Identifier: Apache-2.0
"""The enrolment list, cut short, edited by hand, and far too large."""

import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ntru import secretfiles
from ntru.fleet import enrolment, index
from ntru.gateway.folder import Folder
from tests.host.tools.test_fleet import LIST, SMALL, provision

INDEX = LIST.with_name(index.FILE)
ALL = [1, 2, 3, 4]


@pytest.fixture(params=[1, 2])
def lines(request, ntru):
    """Those of a list of either version, in a folder that has no copy of it."""
    provision(ntru, "".join(f"{node},Küche\n" for node in ALL), *SMALL)
    if request.param == 1:
        text = LIST.read_text().replace('"version": 2', '"version": 1')
        LIST.write_text(text.removesuffix('{"end": true}\n'))
    INDEX.unlink()
    return LIST.read_text().splitlines(keepends=True)


def served(folder=None):
    return list((folder or Folder(Path("fleet"))).read()[1])


def test_a_cut_list_shuts_nobody_out(lines, capfdbinary):
    running = Folder(Path("fleet"))
    assert served(running) == ALL
    # Version 1 less one line is a list whose last node was deleted.
    count = len(lines) if "end" in lines[-1] else len(lines) - 1
    for kept in range(count):
        for torn in ("", lines[kept][:9]):
            LIST.write_text("".join(lines[:kept]) + torn)
            assert served(running) == served() == ALL
            assert capfdbinary.readouterr().err.count(b"is cut short") == 2


def test_provisioning_mends_a_cut_list(lines, ntru):
    served()
    LIST.write_text(lines[0] + lines[1].replace("false", "true"))
    assert provision(ntru, "5,\n").json["enrolled"] == 4
    assert [each.revoked for each in enrolment.read(LIST, whole=True)] == [True, *[False] * 4]


@pytest.mark.parametrize("node", ALL)
def test_a_deleted_node_stays_deleted(lines, node):
    served()
    secret = enrolment.read(LIST)[node - 1].secret
    LIST.write_text("".join(lines[:node] + lines[node + 1 :]))
    rest = [each for each in ALL if each != node]
    assert served() == rest
    assert secret not in Path("fleet/gateway.keys.bin").read_bytes() + INDEX.read_bytes()
    LIST.write_text(lines[0])
    assert served() == rest


def test_every_node_can_be_deleted(lines):
    served()
    LIST.write_text(lines[0] + '{"end": true}\n')
    assert served() == []


def test_a_line_can_be_appended(lines):
    served()
    LIST.write_text("".join(lines) + lines[1].replace('"node": 1', '"node": 9'))
    assert served() == [*ALL, 9]


def test_a_cut_list_with_no_copy_is_served_as_far_as_it_goes(ntru):
    provision(ntru, "1,\n2,\n", *SMALL)
    INDEX.unlink()
    lines = LIST.read_text().splitlines(keepends=True)
    LIST.write_text("".join(lines[:2]))
    assert served() == [1]
    assert "cut short" in provision(ntru, "3,\n").err
    assert "cut short" in ntru("inspect", LIST).err
    LIST.write_text(lines[0])
    with pytest.raises(ValueError, match="cut short"):
        served()


@pytest.fixture
def long(ntru, monkeypatch):
    """The bytes of a list that counts as long, and so grows in place."""
    monkeypatch.setattr(index, "_REWRITE_MAX", 0)
    monkeypatch.setattr(index, "_STEP", 2)
    provision(ntru, "1,\n2,\n3,\n", *SMALL)
    return LIST.read_bytes()


def test_a_long_list_grows_without_being_read(long, ntru, monkeypatch):
    inode = LIST.stat().st_ino
    with monkeypatch.context() as patch:
        patch.delattr(enrolment, "Scan")
        assert provision(ntru, "0,new\n").json["enrolled"] == 4
        assert served() == [1, 2, 3, 0]
    assert LIST.stat().st_ino == inode
    assert LIST.read_bytes() == enrolment.dump(Folder(Path("fleet")).read()[1].values())
    ntru("provision", "fleet", "--node", 2, "--revoke")
    assert [each.revoked for each in enrolment.read(LIST)] == [False, True, False, False]


def test_a_list_that_fails_to_grow_is_as_it_was(long, ntru, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space")

    monkeypatch.setattr(secretfiles.Batch, "publish", full)
    assert "No space" in provision(ntru, "4,\n").err
    assert (LIST.read_bytes(), served()) == (long, [1, 2, 3])


def test_a_hard_link_to_the_list_does_not_grow(long, ntru):
    os.link(LIST, "backup")
    assert provision(ntru, "4,\n").json["enrolled"] == 4
    assert Path("backup").read_bytes() == long


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"junk" * 999)])
def test_the_index_is_made_anew(long, spoil):
    spoil(INDEX)
    assert served() == [1, 2, 3]


def test_a_lost_list_comes_back_from_the_index(long, ntru):
    LIST.unlink()
    assert "make an empty one" in provision(ntru, "4,\n").err
    LIST.touch()
    assert provision(ntru, "4,\n").json["enrolled"] == 4
    assert LIST.read_bytes().startswith(long.removesuffix(enrolment.END_LINE))


def test_a_fault_late_in_the_list_changes_nothing(long):
    running = Folder(Path("fleet"))
    nodes = running.read()[1]
    LIST.write_bytes(long.replace(b"false", b"true") + b"junk\n")
    with pytest.raises(ValueError, match="line 6"):
        running.read()
    assert nodes.active() == 3


def test_a_gateway_in_service_does_not_wait_for_a_writer(long):
    running = Folder(Path("fleet"))
    running.read()[1].hurry()
    with closing(sqlite3.connect(INDEX)) as other, pytest.raises(BlockingIOError):
        other.execute("BEGIN EXCLUSIVE")
        running.read()
    assert served(running) == [1, 2, 3]


@pytest.mark.parametrize(("size", "cause"), [(2 << 30, "1 GB"), (900 << 20, "longer than 1 MB")])
def test_a_huge_list_is_refused_unread(ntru, size, cause):
    provision(ntru, "1,\n", *SMALL)
    LIST.write_text("")
    os.truncate(LIST, size)
    assert cause in ntru("gateway", "fleet").err
    assert cause in ntru("bridge", os.devnull, "--names", LIST).err


def test_an_endless_list_is_refused():
    with pytest.raises(ValueError, match="longer than 1 MB"):
        enrolment.read(Path("/dev/zero"))
