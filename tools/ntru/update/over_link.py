# SPDX-License-Identifier: Apache-2.0
"""Hands a gateway an image for its nodes, and follows the rollout."""

import argparse
import hashlib
import re
import sqlite3
import time
from pathlib import Path

from smpclient.mcuboot import IMAGE_F, IMAGE_TLV, ImageInfo

from ntru import console
from ntru.gateway.control import outside, queries, rollouts, wire
from ntru.update.image import Image

_BOARD = re.compile(rb"ntru-board=([^\0]{1,64})\0")
_SIGNATURES = {
    IMAGE_TLV.RSA2048_PSS,
    IMAGE_TLV.ECDSA_SIG,
    IMAGE_TLV.RSA3072_PSS,
    IMAGE_TLV.ED25519,
}
_POLL_SECONDS = 0.5
#: How many nodes are named for each way in which an update can end badly.
_NAMED_MAX = 20


def load(file: Path, board: str | None) -> tuple[rollouts.Release, bytes]:
    """Without any padding, whose trailer could spare the image its trial."""
    image, info = Image.load(file), ImageInfo.load_file(str(file))
    header = info.header
    hashed = header.hdr_size + header.img_size + header.protect_tlv_size
    data = image.data[: hashed + info.tlv_info.tlv_tot]
    is_encrypted = header.flags & (IMAGE_F.ENCRYPTED_AES128 | IMAGE_F.ENCRYPTED_AES256)
    if not is_encrypted and hashlib.sha256(data[:hashed]).digest() != image.hash:
        raise console.Failure(f"{file} is damaged: it does not match its own hash")
    if not any(each.header.type in _SIGNATURES for each in info.tlvs):
        raise console.Failure(f"{file} has no signature, so MCUboot would refuse it")
    named = _BOARD.search(data)
    if named is not None and board not in (None, own := wire.board_text(named[1])):
        raise console.Failure(f"{file} was built for {own}, and not for {board}")
    if named is None and board is None:
        raise console.Failure(
            f"{file} names no board, as a node's image does. If it is one, give --board"
        )
    board = board if named is None else wire.board_text(named[1])
    version = wire.version_text(*image.version, header.ver.build_num)
    return rollouts.Release(version, str(board), image.hash[: wire.HASH_SIZE], len(data)), data


def _find(db: sqlite3.Connection, number: int | None) -> queries.Rollout:
    """The latest, without a number."""
    if (found := queries.rollout(db, number)) is None:
        raise console.Failure(f"there is no rollout{'' if number is None else f' {number}'}")
    return found


def _summary(rollout: queries.Rollout) -> str:
    counts = ", ".join(f"{count} {state}" for state, count in rollout.counts.items() if count)
    share = f", {rollout.progress:.0%} sent" if rollout.state == "running" else ""
    title = f"rollout {rollout.id} of {rollout.version} for {rollout.board}"
    return f"{title} is {rollout.state}{share}: {counts}"


def _show(db: sqlite3.Connection, rollout: queries.Rollout) -> None:
    query = "SELECT node, state, error FROM updates WHERE rollout = ? AND state = ? LIMIT ?"
    limit = -1 if console.as_json else _NAMED_MAX
    troubled = [
        row
        for state in ("rolled back", "failed", "skipped")
        for row in db.execute(query, (rollout.id, state, limit))
    ]
    nodes = [dict(zip(("node", "state", "error"), row, strict=True)) for row in troubled]
    lines = [f"  node {node} {state}: {error}" for node, state, error in troubled]
    console.result({**rollout._asdict(), "nodes": nodes}, "\n".join([_summary(rollout), *lines]))


def _follow(db: sqlite3.Connection, number: int | None, seconds: float | None) -> None:
    rollout, said = _find(db, number), ""
    deadline, note_at = time.monotonic() + (seconds or 0), 0.0
    while rollout.state == "running" and (now := time.monotonic()) < deadline:
        if now >= note_at and said != _summary(rollout):
            console.note(said := _summary(rollout))
            note_at = now + console.PROGRESS_INTERVAL
        time.sleep(_POLL_SECONDS)
        rollout = _find(db, rollout.id)
    _show(db, rollout)
    if seconds is not None and rollout.state != "done":
        fate = "still runs" if rollout.state == "running" else f"has stopped: {rollout.reason}"
        raise console.Failure(f"rollout {rollout.id} {fate}")


def start(options: argparse.Namespace) -> None:
    release, data = load(options.image, options.board)
    plan = rollouts.Plan(options.first, options.at_once, options.tolerate)
    with outside.opened(options.store) as db:
        with outside.transaction(db):
            number = rollouts.start(db, release, data, outside.chosen(db, options.node), plan)
        _follow(db, number, options.wait)


def progress(options: argparse.Namespace) -> None:
    with outside.opened(options.store) as db:
        _follow(db, options.rollout, options.wait)


def stop(options: argparse.Namespace) -> None:
    with outside.opened(options.store) as db:
        rollout = _find(db, options.rollout)
        if not rollouts.stop(db, rollout.id, "it was told to"):
            raise console.Failure(f"rollout {rollout.id} is {rollout.state} already")
        _follow(db, rollout.id, None)


def resume(options: argparse.Namespace) -> None:
    with outside.opened(options.store) as db:
        rollout = _find(db, options.rollout)
        if not rollouts.resume(db, rollout.id):
            cause = "has no node left" if rollout.state == "stopped" else f"is {rollout.state}"
            raise console.Failure(f"rollout {rollout.id} {cause}")
        _follow(db, rollout.id, options.wait)
