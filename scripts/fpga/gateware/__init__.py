# SPDX-License-Identifier: Apache-2.0
"""The system's description. It runs in LiteX's own Python environment, from scripts.env.litex."""
