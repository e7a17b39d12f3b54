# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       Sealed mode, in images that link sntrup653 and no other set.

Resource            machines.resource


*** Test Cases ***
A Reading Arrives, And An Altered One Does Not
    ${folder}=    Provision Afresh    ${BUILD}    sntrup653
    Make Machines    ${folder}
    On    node    sysbus.i2c1.sensor Temperature 21.5
    Run For    5
    Log Should Contain    gateway    gateway ready: sntrup653
    Gateway Should Print    node=node-1:    boot=1    seq=0    temperature=21.5
    Put On The Line    altered
    Run For    10
    Gateway Should Print    seq=1
    Totals Should Be    accepted=2    altered=1
    Node Should Have Sent    2
    ${unused}=    Unused Stack
    Should Be True    ${unused} >= 256
