# SPDX-License-Identifier: Apache-2.0
"""What a gateway tells its nodes: commands, the time and new images."""
