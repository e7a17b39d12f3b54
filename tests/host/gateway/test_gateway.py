# SPDX-License-Identifier: Apache-2.0
"""`ntru gateway` as a process, against simulated fleets and single nodes."""

import argparse
import json
import os
import signal
import urllib.request

from bench.gateway import junk
from ntru import cli, console, keys, secretfiles
from ntru.commands import simulate
from ntru.fleet import enrolment
from ntru.gateway import address
from ntru.gateway.folder import STORE, Folder
from ntru.gateway.reader import Reader
from ntru.keys import keyfiles, keystore
from ntru.simulate import fleet, fleet_files
from scripts.emulators.host import link, session
from scripts.emulators.processes import PATIENCE, ntru, wait_for
from tests.host.gateway import support
from tests.host.gateway.support import WHOLE, Pty, Udp, deliver, gateway, make, payload, query


def rejects(folder):
    return dict(query(folder, "SELECT * FROM rejects"))


def finish(nodes):
    wait_for("the fleet", lambda: nodes.run(0.05) == 0, pause=id)
    return nodes.counts()


def test_a_fleet_with_loss_and_reboots_is_stored_exactly_once(tmp_path):
    folder = make(tmp_path, 12)
    plan = fleet.plan(readings=15, interval_ms=0, retry_ms=30, loss=0.1, reboots=0.1, chance=1)
    with gateway(folder) as running, fleet.Fleet(folder, running.udp, plan, 0) as nodes:
        counts = finish(nodes)
        assert running.stop() == 0
    assert counts["acknowledged"] == 180 and counts["reboots"] > 5 and counts["packets_lost"] > 30
    totals = Reader(folder / STORE).totals()
    assert (totals["readings"], totals["lost"]) == (180, 0) and totals["duplicates"] > 5
    assert len(query(folder, "SELECT DISTINCT node, boot, seq FROM readings")) == 180


def test_one_gateway_serves_both_schemes_in_both_modes(tmp_path):
    sets = ("ees443ep1", "sntrup653", "sntrup761", "ees1499ep1")
    folder = make(tmp_path, 8, sealed=4, sets=sets)
    plan = fleet.plan(readings=3, interval_ms=0)
    with gateway(folder) as running, fleet.Fleet(folder, running.udp, plan, 0) as nodes:
        assert finish(nodes)["sealed"] == 12
        wait_for("the readings", lambda: query(folder, "SELECT count(*) FROM readings") == [(24,)])
    used = [keyfiles.read(folder / f"gateway-{name}.key").fingerprint[:8] for name in sets]
    expected = [(3, key_id) for key_id in [*used, None, None, None, None]]
    assert query(folder, "SELECT readings, key_id FROM nodes") == expected


def test_twenty_byte_datagrams(tmp_path):
    folder = make(tmp_path, 2)
    plan = fleet.plan(readings=3, interval_ms=0, mtu=20)
    with (
        gateway(folder, "--udp-mtu", 20) as running,
        fleet.Fleet(folder, running.udp, plan, 0) as nodes,
    ):
        assert finish(nodes)["acknowledged"] == 6


def test_enrolled_nodes_get_through_a_flood(tmp_path):
    folder = make(tmp_path, 20)
    plan = fleet.plan(readings=5, interval_ms=0, retry_ms=100)
    causes = {"malformed", "altered", "unknown_node", "no_session", "bad_fragment"}
    with gateway(folder) as running, junk.flood(running.udp.port, 20):
        wait_for("the flood", lambda: causes <= set(rejects(folder)))
        with fleet.Fleet(folder, running.udp, plan, 0) as nodes:
            finish(nodes)
    assert query(folder, "SELECT readings, rejects > 0 FROM nodes") == [(5, 1)] * 20


def test_it_listens_on_loopback_unless_told_otherwise(tmp_path):
    with gateway(make(tmp_path), "--web", 0) as running:
        assert running.udp.host == "127.0.0.1"
        assert running.ready["web"].startswith("http://127.0.0.1:")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert direct.open(running.ready["web"], timeout=PATIENCE).status == 200
        running.child.send_signal(signal.SIGINT)
        assert running.child.wait(PATIENCE) == 130
    simulate.add_arguments(parser := argparse.ArgumentParser())
    options = parser.parse_args(["fleet"])
    assert options.udp.host == address.parse(":1").host == "127.0.0.1"
    assert address.parse("0.0.0.0:1") == ("0.0.0.0", 1)


def test_ipv6(tmp_path):
    support.require_ipv6()
    folder = make(tmp_path)
    with gateway(folder, *WHOLE, port="[::1]:0") as running:
        deliver(support.node(folder), Udp(running.udp), payload(0))
    assert query(folder, "SELECT seq FROM readings") == [(0,)]


def test_payloads_that_are_not_senml_are_kept(tmp_path):
    folder = make(tmp_path)
    longest = os.urandom(16384)
    with gateway(folder, *WHOLE, "--jsonl", tmp_path / "out") as running:
        deliver(support.node(folder), Udp(running.udp), b"\xff\x00raw", b"", longest)
        assert running.stop() == 0
    assert query(folder, "SELECT payload FROM readings") == [(b"\xff\x00raw",), (b"",), (longest,)]
    assert json.loads((tmp_path / "out").read_text().splitlines()[0])["payload"] == "/wByYXc="


def test_a_serial_line_with_noise_both_modes_and_a_pulled_cable(tmp_path):
    folder, device = make(tmp_path, 2, sealed=1), tmp_path / "tty"
    line, end = Pty(device), support.node(folder)
    with ntru("gateway", folder, "--serial", device) as running:
        assert running.ready["udp"] == []
        os.write(line.master, b"*** Booting Zephyr ***\r\n" + link.frame(b"cut short")[:-4])
        line.send(link.Node(fleet_files.read(folder)[1].record).send(payload(0)))
        deliver(end, line, payload(0))
        line.unplug()
        running.wait_for_line("trying to open it again")
        line = Pty(device)
        running.wait_for_line("is back")
        deliver(end, line, payload(1))
        assert running.stop() == 0
    line.unplug()
    assert query(folder, "SELECT node, seq FROM readings ORDER BY id") == [(2, 0), (1, 0), (1, 1)]
    assert rejects(folder) == {"noise": 1, "truncated": 1}


def test_changes_to_the_folder_take_effect_in_service(tmp_path):
    folder = make(tmp_path, 2)
    first, second = support.node(folder, 0), support.node(folder, 1)
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        deliver(first, wire, payload(0))
        deliver(second, wire, payload(0))

        support.relist(folder, lambda n: [n[0]._replace(name="shed"), n[1]._replace(revoked=True)])
        running.wait_for_line("again: 2 nodes")
        deliver(first, wire, payload(1))
        second.readings.append(payload(1))
        wire.send(second.poll()[0])
        second.receive(wire.receive())
        assert (first.events, second.events) == (["opened"], ["opened", "revoked"])

        with open(folder / enrolment.FILE, "a") as listed:
            listed.write("{half a line")
        running.wait_for_line("keeping the keys and nodes as they were")
        deliver(first, wire, payload(2))
    assert query(folder, "SELECT name, revoked, readings FROM nodes") == [
        ("shed", 0, 3),
        ("sim-2", 1, 1),
    ]


def test_a_node_that_is_provisioned_anew_may_count_from_the_start(tmp_path):
    folder = make(tmp_path)
    secret, key = os.urandom(32), keys.generate(support.SET)
    own = keyfiles.read(folder / f"gateway-{support.SET}.key").public().blob
    with gateway(folder, *WHOLE) as running:
        deliver(support.node(folder), Udp(running.udp), payload(0))
        support.relist(folder, lambda _: [enrolment.Enrolment(1, "", secret, key.export())])
        running.wait_for_line("again: 1 nodes")
        renewed = session.Node(keystore.node_record(1, secret, own), key.blob)
        deliver(renewed, Udp(running.udp), payload(0))
    assert query(folder, "SELECT boot, seq FROM readings") == [(1, 0), (1, 0)]


def test_nodes_that_cannot_be_served_are_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(console, "as_json", False)
    folder = make(tmp_path, 5, sealed=1, sets=(support.SET, "ees401ep2"))
    Folder(folder).read()
    assert capsys.readouterr().err == ""
    (folder / "gateway-ees401ep2.key").unlink()
    support.relist(folder, lambda n: [n[0]._replace(public_key=n[0].public_key[:-1]), *n[1:]])
    assert len(Folder(folder).read()[1]) == 5
    assert capsys.readouterr().err.splitlines() == [
        "warning: node 1 cannot shake hands: damaged public key",
        "warning: node 2 and 1 more cannot shake hands: the folder has no key of ees401ep2",
    ]


def test_a_new_key_reaches_a_node(tmp_path):
    folder, new = make(tmp_path), keys.generate(support.SET)
    end = support.node(folder)
    secretfiles.write(folder, {"gateway.2.key": keyfiles.encode(new, "pem")})
    with gateway(folder, *WHOLE) as running:
        wire = Udp(running.udp)
        deliver(end, wire, payload(0))
        for message in [*end.receive(wire.receive()), *end.poll()]:  # a key ack, and a hello
            wire.send(message)
        end.receive(wire.receive())
        deliver(end, wire, payload(1))
    assert query(folder, "SELECT sessions, key_id FROM nodes") == [(2, new.fingerprint[:8])]


def test_what_stops_it_from_starting_is_named(tmp_path, capsys):
    def refusal(*arguments):
        code = cli.main(["gateway", *map(str, arguments)])
        return code, capsys.readouterr().err

    folder = make(tmp_path)
    with gateway(folder) as running:
        other = ("--db", tmp_path / "other.db")
        for arguments, code, words in [
            ((tmp_path,), 1, "has no enrolment.jsonl"),
            ((folder, "--udp", 0), 1, "in use by a gateway"),
            ((folder, *other, "--udp", running.udp), 1, "cannot listen on UDP 127.0.0.1"),
            ((folder, *other, "--serial", folder / STORE), 1, "is not a serial port"),
            ((folder, "--db", folder / enrolment.FILE), 1, "not a database"),
            ((folder, "--udp", "70000"), 2, "HOST:PORT"),
            ((folder, "--udp-mtu", "19"), 2, "from 20 to 32000"),
        ]:
            found, message = refusal(*arguments)
            assert found == code and words in message
    (folder / f"gateway-{support.SET}.key").unlink()
    assert "has no private key" in refusal(folder)[1]
