# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The node reads its sensor at boot, and then every 10 seconds.

Resource            machines.resource


*** Test Cases ***
Readings Arrive With Their Cost
    Wire Up
    On    node    sysbus.i2c1.sensor Temperature 21.5
    On    node    sysbus.i2c1.sensor Humidity 40.25
    Run For    5
    Gateway Should Print    node=node-1:    boot=1    seq=0    temperature=21.5    humidity=40.25
    On    node    sysbus.i2c1.sensor Temperature -3.21
    Run For    10
    ${reading}=    Gateway Should Print    seq=1    temperature=-3.21    cost_source=counter of instructions
    # 13 mA at 3 V and 48 MHz.
    Should Be True    abs($reading["energy_estimate"] - $reading["cycles"] / 48e6 * 0.039) < 1e-9
    Should Be True    $reading["cycles"] > 0
    Totals Should Be    accepted=2
    Node Should Have Sent    2
    ${unused}=    Unused Stack
    Should Be True    ${unused} >= 256

Each Fault Is Counted And The Next Good Frame Gets Through
    Wire Up
    # The test carries the node's frames, so that it can spoil them before the gateway sees them.
    On    node    connector Disconnect sysbus.usart3 line
    Run For    5
    ${totals}=    Create Dictionary
    FOR    ${seq}    ${fault}    ${count}    IN ENUMERATE
    ...    noise    noise
    ...    truncated    truncated
    ...    damaged    checksum
    ...    altered    altered
    ...    oversize    oversize
    ...    unknown node    unknown_node
        Put On The Line    ${fault}
        Put On The Line    intact
        Run For    10
        Gateway Should Print    seq=${seq}
        Set To Dictionary    ${totals}    ${count}=1    accepted=${{ str($seq + 1) }}
        Totals Should Be    &{totals}
    END
    Put On The Line    intact    6
    Put On The Line    not SenML
    Run For    0.5
    Gateway Should Print    node=node-2:    payload=In1dCls
    Put On The Line    intact
    Run For    1.5
    Gateway Should Print    seq=6
    Set To Dictionary    ${totals}    replayed=1    not_senml=1    accepted=8
    Totals Should Be    &{totals}

A Replay Is Refused After The Gateway Resets
    Wire Up
    Run For    95
    Totals Should Be    accepted=10
    New Readings
    Reset    gateway
    Run For    0.5
    Put On The Line    intact    5
    Run For    2
    Gateway Should Print Nothing
    Totals Should Be    accepted=0    replayed=1
    Run For    5
    Gateway Should Print    seq=10

A Node That Resets Repeats Nothing
    Wire Up
    FOR    ${boot}    IN RANGE    1    4
        Run For    1
        Gateway Should Print    boot=${boot}    seq=0
        Reset    node
    END
    # Even if its first seed is flashed again.
    Fill Flash    node    0x0801F000    0x1000    0xFF
    On    node    sysbus LoadBinary @${FOLDER}/node-1.seed.bin 0x0801F000
    Run For    1
    Gateway Should Print    boot=4    seq=0
    Node Should Have Sent    4

Without Its Records Or Its Store Each Side Stops And Says Why
    Wire Up
    Run For    1
    Gateway Should Print    seq=0

    Fill Flash    gateway    0xEC000    0x10000    0
    Reset    gateway
    Run For    10
    Log Should Contain    gateway    stopped: cannot use the counter store
    Gateway Should Print Nothing

    Fill Flash    node    0x0801B800    0x2000    0
    Reset    node
    Run For    1
    Log Should Contain    node    stopped: cannot use the counter store

    Fill Flash    node    0x0801F000    0x1000    0xFF
    Reset    node
    Run For    1
    Log Should Contain    node    not provisioned: there is no random seed

    Fill Flash    node    0x0801D800    0x1800    0xFF
    Fill Flash    gateway    0xFC000    0x4000    0xFF
    Reset    node
    Reset    gateway
    Run For    1
    Log Should Contain    node    not provisioned: there is no node record
    Log Should Contain    gateway    not provisioned: there is no gateway record
    Node Should Have Sent    2
