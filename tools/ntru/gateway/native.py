# SPDX-License-Identifier: Apache-2.0
"""The functions of c/hub.h and c/fleet.h, which are part of the core's library."""

import ctypes
import functools
from ctypes import c_bool, c_int, c_int64, c_size_t, c_uint16, c_uint32, c_void_p
from typing import Any

from ntru.native import core

UnheardFn = ctypes.CFUNCTYPE(c_bool, c_uint32, c_uint32, c_int64)

_BYTES = (c_void_p, c_size_t)
_PROTOTYPES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "ntru_hub_new": (c_void_p, c_void_p, UnheardFn),
    "ntru_hub_free": (None, c_void_p),
    "ntru_hub_set_keys": (None, c_void_p, *_BYTES),
    "ntru_hub_enrol": (c_int, c_void_p, c_uint32, c_void_p, c_uint32, *_BYTES, c_bool),
    "ntru_hub_remove": (None, c_void_p, c_uint32),
    "ntru_hub_sweep": (None, c_void_p),
    "ntru_hub_take_events": (c_size_t, c_void_p, c_void_p),
    "ntru_port_new": (c_void_p, c_void_p, c_int, c_size_t, c_uint16),
    "ntru_port_free": (None, c_void_p),
    "ntru_port_serve": (c_bool, c_void_p, *_BYTES),
    "ntru_port_release": (c_size_t, c_void_p, c_void_p),
    "ntru_port_take_drops": (None, c_void_p, c_void_p),
    "ntru_fleet_new": (c_void_p, c_void_p, c_void_p, c_size_t),
    "ntru_fleet_free": (None, c_void_p),
    "ntru_fleet_add": (c_int, c_void_p, *_BYTES, *_BYTES, c_void_p, c_int, c_uint32),
    "ntru_fleet_run": (c_size_t, c_void_p, c_uint32),
    "ntru_fleet_spread": (None, c_void_p, c_uint32),
}


@functools.cache
def library() -> ctypes.CDLL:
    loaded = core.library()
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def made(pointer: int | None, what: str) -> int:
    """Pass on the result of a constructor."""
    if pointer is None:
        raise OSError(f"there is too little memory for {what}")
    return pointer
