# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       Two Cortex-M0 nodes run one image on one line: node 1 with EES743EP1, and node 2,
...                 which is called "prime", with sntrup761. They take turns, since they start apart.

Resource            desk.resource


*** Test Cases ***
One Gateway Serves Both Schemes, And Rotates The Key Of One
    Deploy
    Run For    2
    Readings Should Be    1.0
    Type    ntru key rotate ml-kem    error: no such set; this firmware has ees743ep1 sntrup761
    Type    ntru key rotate sntrup761    made key 2
    ${shown}=    Type    ntru key show sntrup761    public key: \\S+
    ${line}=    Provision For    ${shown}[0]    2
    Type    ${line}    enrolled node 2

    Add The Second Node
    Run For    10
    Should Have Said    gateway    "bn":"node-2:"
    Readings Should Be    1.0    1.1
    Type    ntru node list    node 1: ees743ep1, .* key 1\\n    node 2: sntrup761, .* key 2\\n

    # Node 1 has no say in retiring a key of the other set, and is not sent the new one.
    Type    ntru key rotate sntrup761    made key 3
    Type    ntru key retire 2    error: a node may still need this key
    Run For    16
    Type    ntru key retire 2    retired key 2
    Type    ntru key retire 1    error: a node may still need this key
    Type    ntru node list    node 1: ees743ep1, .* key 1\\n    node 2: sntrup761, .* key 3\\n
    Stack Should Have Room    prime


*** Keywords ***
Add The Second Node
    Execute Command    mach clear
    Execute Command    $name="prime"
    Execute Command    include @${CURDIR}/../../../boards/ntru/ntru_stm32f072b_disco/support/machine.resc
    Execute Command    sysbus LoadELF @${BUILD}/sensor_node/zephyr/zephyr.elf
    Execute Command    runMacro $reset
    Execute Command    include @${SAMPLE}/../sensor_node/boards/ntru_stm32f072b_disco.resc
    On    prime    sysbus LoadBinary @${FOLDER}/node-2.bin 0x0801D800
    On    prime    sysbus LoadBinary @${FOLDER}/node-2.seed.bin 0x0801F000
    On    prime    sysbus LoadBinary @${FOLDER}/node-2.key.bin 0x08016800
    On    prime    sysbus.usart1 CreateFileBackend @${FOLDER}/prime.log true
    On    prime    connector Connect sysbus.usart3 line
