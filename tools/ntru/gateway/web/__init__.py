# SPDX-License-Identifier: Apache-2.0
"""The live page: a read-only view of a gateway's store, with no outside assets."""

from ntru.gateway.battery import add_arguments
from ntru.gateway.web.server import serve

__all__ = ["add_arguments", "serve"]
