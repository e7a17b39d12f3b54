# SPDX-License-Identifier: Apache-2.0
"""The cycle models and simulators that tests, demos and benchmarks share."""
