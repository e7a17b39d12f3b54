# SPDX-License-Identifier: Apache-2.0

description: NOR flash in RAM, whose power a test can cut.

compatible: "vnd,failing-flash"
