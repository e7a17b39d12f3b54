# SPDX-License-Identifier: Apache-2.0

description: Stops the clock of the simulated RTL, through its fault registers.

compatible: "vnd,accel-gate"

include: [base.yaml, clock-controller.yaml]

clock-cells:
  - id
