# SPDX-License-Identifier: Apache-2.0

description: A Bluetooth controller that connects a host to itself.
compatible: "vnd,looped-hci"
include: bt-hci.yaml
