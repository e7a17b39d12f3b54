# SPDX-License-Identifier: Apache-2.0
"""Provisioning: a fleet's folder, its devices, and what goes into their flash."""
