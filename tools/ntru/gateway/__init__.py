# SPDX-License-Identifier: Apache-2.0
"""The gateway on Linux, the bridge, and their store and outputs."""
