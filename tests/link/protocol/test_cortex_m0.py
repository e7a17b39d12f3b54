# SPDX-License-Identifier: Apache-2.0
"""A node on an emulated Cortex-M0, which refuses misaligned accesses."""

import pytest

from ntru.keys import records
from ntru.native import cbuild
from scripts.emulators import firmware, sealed_node
from scripts.emulators import session_node as model
from scripts.emulators.host import link, session
from tests.link.protocol.keys import Key, stream


@pytest.mark.full
def test_every_set_at_odd_addresses():
    image = sealed_node.image(firmware.options())
    for name in cbuild.SETS:
        key, secret = Key.of_set(name).private, stream(name)(32)
        message, _ = sealed_node.ModelledNode(records.node(9, secret, key), image).send(b"odd")
        assert link.Gateway(records.gateway(key, {9: secret})).receive(message) == (9, b"odd")


@pytest.mark.parametrize(
    ("symbols", "profile", "optimise"),
    [
        ((), "fast", "-Os"),  # the hash in C spills the most
        pytest.param((), "small", "-Os", marks=pytest.mark.full),
        pytest.param((), "fast", "-O2", marks=pytest.mark.full),
        pytest.param(("ASM",), "fast", "-Os", marks=pytest.mark.full),
    ],
)
def test_a_send_leaves_nothing_of_its_secrets_on_the_stack(symbols, profile, optimise):
    key = Key.of_set("ees743ep1").private
    options = cbuild.Options(("ees743ep1",), profile=profile, extra=("SECRET_ADDRESSES", *symbols))
    image = sealed_node.image(options, optimise)
    stacks = set()
    for label in "abc":
        node = sealed_node.ModelledNode(records.node(9, stream(label)(32), key), image)
        node.send(stream(label.upper())(100))
        stacks.add(node.machine.stack())
    assert len(stacks) == 1


@pytest.mark.parametrize(
    ("symbols", "profile", "optimise"),
    [
        (("ASM",), "small", "-Os"),  # the sample's, whose scrubbing is the shallowest
        pytest.param((), "fast", "-Os", marks=pytest.mark.full),
        pytest.param((), "small", "-Os", marks=pytest.mark.full),
        pytest.param(("ASM",), "fast", "-O2", marks=pytest.mark.full),
    ],
)
def test_a_session_matches_the_host_and_leaves_no_secret_on_the_stack(symbols, profile, optimise):
    key, node_key = (Key.generate("ees587ep1", stream(label)) for label in "gn")
    choices = (*symbols, "SECRET_ADDRESSES")
    options = cbuild.Options(("ees587ep1",), profile=profile, extra=choices)
    image = model.image(options, optimise)
    stacks = set()
    for label in "abc":
        secret, left = stream(label)(32), []
        record = records.node(9, secret, key.private)
        node = model.ModelledNode(image, record, node_key.private, stream(label * 2)(32))
        twin = session.Node(record, node_key.private, random=stream(label * 2))
        gateway = session.Gateway([key.private], {9: session.Enrolment(secret, node_key.public)})
        for reading in (None, stream(label.upper())(100)):
            twin.readings += [reading] if reading else []
            message = node.poll(reading)
            left.append(node.machine.stack())
            assert [message] == twin.poll()
            (answer,) = gateway.receive(message)
            node.receive(answer)
            left.append(node.machine.stack())
            twin.receive(answer)
        stacks.add(tuple(left))
    assert len(stacks) == 1
