# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The sensor node on ntru_arty_a7, with its products in the verilated RTL.

Resource            ../zephyr/samples/machines.resource
Library             ${CURDIR}/../zephyr/samples/operator_desk.py


*** Test Cases ***
The Node Shakes Hands Through The Accelerator, And Resumes After A Reset
    Deploy
    On    node    sysbus.i2c0.sensor Temperature -3.21
    Run For    1.5
    ${readings}=    Readings Should Be    1.0
    Should Be True    $readings[0]["temperature"] == -3.21
    ${steps}=    Should Say    node    accelerator: ready, 32 lanes, N up to 1499
    ...    handshake: \\w+ took (\\d+) instructions, an estimated (\\d+) uJ
    # The CPU alone takes 1 nJ an instruction.
    Length Should Be    ${steps}    2
    Should Be True    all(int(energy) > int(count) / 1000 + 5 for count, energy in $steps)
    ${clocks}=    On    node    sysbus.accel Clocks
    Should Be True    ${clocks} > 50000

    Reset    node
    Run For    1.5
    Readings Should Be    2.0
    Handshakes Should Be    1
    Stack Should Have Room


*** Keywords ***
Deploy
    ${folder}=    Provision Fleet    ${BUILD}
    Execute Command    $node_elf=@${BUILD}/sensor_node/zephyr/zephyr.elf
    Execute Command    $node_record=@${folder}/node-1.bin
    Execute Command    $node_seed=@${folder}/node-1.seed.bin
    Execute Command    $gateway_elf=@${BUILD}/gateway/zephyr/zephyr.elf
    Execute Command    $gateway_record=@${folder}/gateway.bin
    Execute Command    $global.gateway_keys=@${folder}/gateway.keys.bin
    Execute Command    include @${SAMPLE}/accel_node.resc
    Execute Command    include @${SAMPLE}/sessions.resc
    Execute Command    emulation SetGlobalQuantum "0.001"
    Execute Command    emulation SetGlobalAdvanceImmediately true
    On    gateway    sysbus.uart0 CreateFileBackend @${folder}/gateway.log true
    On    node    sysbus.uart0 CreateFileBackend @${folder}/node.log true
    On    node    sysbus.uart1 CreateFileBackend @${folder}/line.bin true
    On    node    sysbus LoadBinary @${folder}/node-1.key.bin 0x61003000
