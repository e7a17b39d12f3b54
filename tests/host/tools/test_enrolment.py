# SPDX-License-Identifier: Apache-2.0
"""The enrolment list, cut short, edited by hand, and far too large."""

import os
from pathlib import Path

import pytest

from ntru.fleet import enrolment
from ntru.gateway.folder import Folder
from tests.host.tools.test_fleet import LIST, SMALL, provision

ALL = [1, 2, 3, 4]


@pytest.fixture(params=[1, 2])
def lines(request, ntru):
    """Those of a list of either version, in a folder that has no copy of it."""
    provision(ntru, "".join(f"{node},Küche\n" for node in ALL), *SMALL)
    if request.param == 1:
        text = LIST.read_text().replace('"version": 2', '"version": 1')
        LIST.write_text(text.removesuffix('{"end": true}\n'))
    enrolment.copy_of(LIST).unlink()
    return LIST.read_text().splitlines(keepends=True)


def served(folder=None):
    return [each.node for each in (folder or Folder(Path("fleet"))).read()[1]]


def test_a_cut_list_shuts_nobody_out(lines, capfdbinary):
    running = Folder(Path("fleet"))
    assert served(running) == ALL
    # Version 1 less one line is a list whose last node was deleted.
    count = len(lines) if "end" in lines[-1] else len(lines) - 1
    for kept in range(count):
        for torn in ("", lines[kept][:9]):
            LIST.write_text("".join(lines[:kept]) + torn)
            assert served(running) == served() == ALL
            assert [each.node for each in enrolment.read(LIST)] == ALL
            assert capfdbinary.readouterr().err.count(b"is cut short") == 3


def test_provisioning_mends_a_cut_list(lines, ntru):
    served()
    LIST.write_text(lines[0] + lines[1].replace("false", "true"))
    assert provision(ntru, "5,\n").json["enrolled"] == 4
    assert [each.revoked for each in enrolment.scan(LIST).whole()] == [True, *[False] * 4]


@pytest.mark.parametrize("node", ALL)
def test_a_deleted_node_stays_deleted(lines, node):
    served()
    secret = enrolment.read(LIST)[node - 1].secret
    LIST.write_text("".join(lines[:node] + lines[node + 1 :]))
    rest = [each for each in ALL if each != node]
    assert served() == rest
    assert secret not in Path("fleet/gateway.keys.bin").read_bytes()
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
    enrolment.copy_of(LIST).unlink()
    lines = LIST.read_text().splitlines(keepends=True)
    LIST.write_text("".join(lines[:2]))
    assert served() == [1]
    assert not enrolment.copy_of(LIST).exists()
    assert "cut short" in ntru("inspect", LIST).err
    LIST.write_text(lines[0])
    with pytest.raises(ValueError, match="cut short"):
        served()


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
