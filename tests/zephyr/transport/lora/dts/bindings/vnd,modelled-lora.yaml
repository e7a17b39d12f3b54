# SPDX-License-Identifier: Apache-2.0

description: A LoRa radio that reaches the others of its kind in the same program.
compatible: "vnd,modelled-lora"
include: base.yaml
