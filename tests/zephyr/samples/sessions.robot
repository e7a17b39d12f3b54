# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The node reads its sensor a second after it starts, and then every 10 seconds.

Resource            desk.resource


*** Test Cases ***
A Session From The Cortex-M0, Through Reboots Of Each Side
    Deploy
    On    node    sysbus.i2c1.sensor Temperature -3.21
    Run For    0.2
    Type    interval 1 4    will be told
    Run For    5.5
    ${readings}=    Readings Should Be    1.0    1.1
    Should Be True    $readings[1]["temperature"] == -3.21 and $readings[1]["cycles"] > 0
    Handshakes Should Be    1
    Should Have Said    gateway    node 1: interval is now 4 s

    # The node reboots: it resumes at the first try, and has kept its interval.
    Reset    node
    Run For    6
    Readings Should Be    2.0    2.1
    Should Have Said    node    session: resumed
    Handshakes Should Be    1
    Last Reading Should Take At Most    40

    # The gateway reboots: nothing old is accepted, and the node's next reading is not lost.
    Reset    gateway
    Run For    0.3
    Replay Everything
    Readings Should Be
    Should Say    gateway    totals: accepted=0 replayed=1
    Run For    3.5
    Readings Should Be    2.2
    Handshakes Should Be    2

    # Readings wait in flash while the gateway is away, through a reboot too.
    On    node    connector Disconnect sysbus.usart3 line
    Run For    6.5
    Reset    node
    Run For    1.5
    Readings Should Be
    On    node    connector Connect sysbus.usart3 line
    Run For    5.5
    ${readings}=    Readings Should Be    2.3    2.4    3.0    3.1
    Should Be True    3.9 < $readings[0]["age"] - $readings[1]["age"] < 4.1
    Should Be True    $readings[1]["age"] > $readings[2]["age"] > 1
    Stack Should Have Room
    ${bottom}=    Address Of    ${BUILD}/sensor_node/zephyr/zephyr.elf    z_interrupt_stacks
    ${filling}=    On    node    sysbus ReadDoubleWord ${bottom + 64}
    Should Be Equal    ${filling}    0xAAAAAAAA

A Node Makes Its Own Key, Is Enrolled, And Is Revoked
    Deploy    device_keys=True
    Run For    3
    ${key}=    Should Say    node    made a new key    public key: (\\S+)
    Reset    node
    Run For    3
    ${again}=    Should Say    node    public key: (\\S+)
    Should Be Equal    ${key}    ${again}
    Readings Should Be
    Should Say    gateway    unknown_node=

    ${start}=    Enrolment Of    1
    Type    ${start}${key}[0]    enrolled node 1
    Run For    6
    Readings Should Be    1.0    2.0
    Type    ntru node list    node 1: .* last seen with key 1\\n1 of 64 nodes

    Type    ntru node revoke 1    revoked node 1
    Run For    2
    Reset    gateway
    Reset    node
    Run For    5
    Readings Should Be
    Should Say    gateway    keys=1 nodes=0    accepted=0 unknown_node=
    Type Plainly    ntru key rotate    error: this needs a login
    Type Plainly    interval 1 86400    error: this needs a login
    Stack Should Have Room

The Key Is Rotated While The Node Sleeps, And The Gateway Is Replaced
    Deploy
    Run For    3
    Readings Should Be    1.0
    On    node    cpu IsHalted true
    Type    ntru key rotate    made key 2
    Type    ntru backup    keys=2 nodes=1
    Type    ntru key retire 1    error: a node may still need this key
    Reset    gateway
    Run For    2

    Reset    node
    Run For    5
    Readings Should Be    2.0
    Should Say    node    the gateway's key is now
    Type    ntru key retire 1    retired key 1
    Reset    node
    Run For    3
    Readings Should Be    3.0

    ${backup}=    Type    ntru backup    end of backup: keys=1 nodes=1    ntru restore \\S+
    Fill Flash    gateway    0xA9000    0x57000    0xFF
    Reset    gateway
    Run For    0.3
    Should Say    gateway    no key yet
    On    gateway    include @${SAMPLE}/../../boards/ntru/ntru_nrf52840dk/support/button.resc
    Use The Button
    FOR    ${line}    IN    @{backup}
        Type    ${line}    restored
    END
    Replay Everything
    Readings Should Be
    Run For    10
    Readings Should Be    3.1
    Stack Should Have Room

The Gateway Holds 64 Nodes
    Deploy    count=64
    Run For    3
    Readings Should Be    1.0
    Type    ntru key rotate    made key 2
    Type    ntru key rotate    made key 3
    ${shown}=    Type    ntru key show    public key: \\S+
    ${line}=    Provision For    ${shown}[0]    65
    Type    ${line}    error: no room
    Type    ntru node revoke 7    revoked node 7
    Type    ${line}    enrolled node 65
    Reset    gateway
    Run For    5
    Readings Should Be    1.1
    Should Say    gateway    keys=3 nodes=64 damaged=0


*** Keywords ***
Replay Everything
    [Documentation]    With the node off the line, so that it does not answer.
    ${file}=    File Of All Sent
    On    node    connector Disconnect sysbus.usart3 line
    Feed    uart1    ${file}
    Run For    2
    On    node    connector Connect sysbus.usart3 line
