# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       Power fails before each store and erase in turn, until one run needs no more.

Resource            machines.resource


*** Test Cases ***
The Node Boots And Sends
    Wire Up
    Run For    0.3
    ${last}=    Gateway Should Print    boot=1
    FOR    ${step}    IN RANGE    1    200
        Reset    node
        On    node    sysbus.dataFlash CutPowerIn ${step}
        Run For    0.3
        ${cut}=    On    node    sysbus.dataFlash PowerIsCut
        IF    not ${cut}    BREAK
        Gateway Should Print Nothing
        Fill Flash    node    0x20000000    0x4000    0
        Reset    node
        Run For    0.3
        ${reading}=    Gateway Should Print    node=node-1:
        Should Be True    $reading["boot"] > $last["boot"]
        ${last}=    Set Variable    ${reading}
    END
    # The seed alone takes two erases and 26 stores.
    Should Be True    28 < ${step} < 199
    Node Should Have Sent    ${step + 1}

The Gateway Stores A Counter
    Wire Up
    Run For    5
    Gateway Should Print    seq=0
    FOR    ${step}    IN RANGE    1    50
        On    gateway    sysbus.dataFlash CutPowerIn ${step}
        Run For    10
        ${cut}=    On    gateway    sysbus.dataFlash PowerIsCut
        IF    not ${cut}    BREAK
        Gateway Should Print Nothing
        Reset    gateway
        Run For    0.3
        Put On The Line    intact    ${2 * ${step} - 1}
        Run For    9.7
        Gateway Should Print    seq=${{ str(2 * $step) }}
        Totals Should Be    accepted=1    replayed=1
    END
    Should Be True    2 < ${step} < 49
