# SPDX-License-Identifier: Apache-2.0
"""The public structs of include/ntru, for ctypes. Loading the library checks their sizes."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_void_p,
)

RandomFn = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
ReserveFn = CFUNCTYPE(c_int, c_void_p, c_uint32)
StoreFn = CFUNCTYPE(c_int, c_void_p, c_uint32, c_uint32)
PutFn = CFUNCTYPE(c_int, c_void_p, c_uint8)


class Mirror(Structure):
    """A struct whose size layout.c exports under the class's name."""


class Ctx(Mirror):
    _fields_ = (
        ("workspace", c_void_p),
        ("random", RandomFn),
        ("random_user", c_void_p),
        ("engine", c_void_p),
    )


class SetInfo(Mirror):
    _fields_ = (
        ("name", c_char_p),
        ("id", c_uint8),
        ("message_size", c_uint16),
        ("ciphertext_size", c_uint16),
        ("public_key_size", c_uint16),
        ("private_key_size", c_uint16),
    )


class PublicKey(Mirror):
    _fields_ = (
        ("set", c_void_p),
        ("element", c_void_p),
        ("fingerprint", c_uint8 * 32),
        ("sntrup_hash", c_uint8 * 32),
    )


class PrivateKey(Mirror):
    _fields_ = (("public_key", PublicKey), ("secret", c_void_p), ("form", c_uint8))


class Stats(Mirror):
    _fields_ = (("accepted", c_uint32), ("dropped", c_uint32 * 16))


class Identity(Mirror):
    _fields_ = (("node", c_uint32), ("secret", c_char_p), ("gateway", PublicKey))


class Sender(Mirror):
    _fields_ = (
        ("identity", POINTER(Identity)),
        ("reserved", c_uint32),
        ("block", c_uint32),
        ("reserve", ReserveFn),
        ("user", c_void_p),
        ("unused", c_uint32),
    )


class Peer(Mirror):
    _fields_ = (
        ("secret", c_void_p),
        ("counter", c_uint32),
        ("key", c_char_p),
        ("key_len", c_size_t),
        ("revoked", c_bool),
    )


FindFn = CFUNCTYPE(c_int, c_void_p, c_uint32, POINTER(Peer))


class Gateway(Mirror):
    _fields_ = (
        ("keys", POINTER(PrivateKey)),
        ("key_count", c_size_t),
        ("find", FindFn),
        ("store", StoreFn),
        ("user", c_void_p),
        ("stats", POINTER(Stats)),
    )


class FrameReader(Mirror):
    _fields_ = (
        ("buffer", c_void_p),
        ("size", c_size_t),
        ("stats", POINTER(Stats)),
        ("state", c_uint32 * 3),
    )


class Seed(Mirror):
    _fields_ = (("generation", c_uint32), ("seed", c_char_p))


class Entry(Mirror):
    _fields_ = (("node", c_uint32), ("secret", c_char_p))


class GatewayRecord(Mirror):
    _fields_ = (("key", PrivateKey), ("node_count", c_size_t), ("list", c_void_p))


NowFn = CFUNCTYPE(c_int64, c_void_p)
BytesFn = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
NextFn = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, POINTER(c_uint32))
AcknowledgedFn = CFUNCTYPE(c_int, c_void_p, c_uint32)
EventFn = CFUNCTYPE(None, c_void_p, c_int)
NodeBytesFn = CFUNCTYPE(c_int, c_void_p, c_uint32, c_void_p, c_size_t)
CommandFn = CFUNCTYPE(c_int, c_void_p, c_uint32, c_void_p, c_size_t, POINTER(c_uint32))
CommandDoneFn = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32)


class SessionNode(Mirror):
    """Up to its private state."""

    _fields_ = (
        ("ctx", POINTER(Ctx)),
        ("sender", POINTER(Sender)),
        ("key", POINTER(PrivateKey)),
        ("record", c_void_p),
        ("record_size", c_size_t),
        ("now", NowFn),
        ("send", BytesFn),
        ("next", NextFn),
        ("acknowledged", AcknowledgedFn),
        ("command", BytesFn),
        ("store_key", BytesFn),
        ("event", EventFn),
        ("user", c_void_p),
        ("retry_ms", c_uint32),
        ("retry_max_ms", c_uint32),
        ("rekey_records", c_uint32),
        ("rekey_ms", c_uint32),
    )


class Arrival(Mirror):
    _fields_ = (("session", c_uint32), ("nonce", c_uint32), ("record", c_uint32), ("anew", c_bool))


class SessionGateway(Mirror):
    _fields_ = (
        ("ctx", POINTER(Ctx)),
        ("link", POINTER(Gateway)),
        ("slots", c_void_p),
        ("slot_count", c_size_t),
        ("replies", c_void_p),
        ("reply_count", c_size_t),
        ("buffer", c_void_p),
        ("buffer_size", c_size_t),
        ("now", NowFn),
        ("send", NodeBytesFn),
        ("deliver", NodeBytesFn),
        ("command", CommandFn),
        ("command_done", CommandDoneFn),
        ("opened", c_void_p),
        ("user", c_void_p),
        ("expiry_ms", c_uint32),
        ("arrival", Arrival),
    )
