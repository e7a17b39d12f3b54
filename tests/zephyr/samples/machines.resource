# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The two samples, as sysbuild built them. Time passes only in `Run For`.

Library             Collections
Library             ${CURDIR}/surroundings.py


*** Variables ***
${BUILD}        ${{ pathlib.Path($ELF.removeprefix("@")).parents[1] }}
${SAMPLE}       ${CURDIR}/../../../samples/gateway


*** Keywords ***
Wire Up
    ${folder}=    Provision Afresh    ${BUILD}
    Make Machines    ${folder}

Make Machines
    [Arguments]    ${folder}
    Set Test Variable    ${FOLDER}    ${folder}
    Execute Command    $node_elf=@${BUILD}/sensor_node/zephyr/zephyr.elf
    Execute Command    $node_record=@${folder}/node-1.bin
    Execute Command    $node_seed=@${folder}/node-1.seed.bin
    Execute Command    $gateway_elf=@${BUILD}/gateway/zephyr/zephyr.elf
    Execute Command    $gateway_record=@${folder}/gateway.bin
    Execute Command    include @${SAMPLE}/two_nodes.resc
    Execute Command    emulation SetGlobalAdvanceImmediately true
    On    gateway    sysbus.uart0 CreateFileBackend @${folder}/gateway.log true
    On    gateway    sysbus.uart1 CreateFileBackend @${folder}/readings.jsonl true
    On    node    sysbus.usart1 CreateFileBackend @${folder}/node.log true
    On    node    sysbus.usart3 CreateFileBackend @${folder}/line.bin true

On
    [Arguments]    ${machine}    ${command}
    Execute Command    mach set "${machine}"
    ${answer}=    Execute Command    ${command}
    RETURN    ${answer.strip()}

Run For
    [Arguments]    ${seconds}
    Execute Command    emulation RunFor "${seconds}"

Reset
    [Arguments]    ${machine}
    On    ${machine}    machine Reset

Put On The Line
    [Arguments]    @{what}
    ${file}=    Bytes For    @{what}
    Feed    uart1    ${file}

Feed
    [Arguments]    ${uart}    ${file}
    On    gateway    python "for b in bytearray(open('${file}', 'rb').read()): self.Machine['sysbus.${uart}'].WriteChar(b)"

Fill Flash
    [Arguments]    ${machine}    ${address}    ${size}    ${value}
    Evaluate    pathlib.Path($FOLDER, "fill.bin").write_bytes(bytes([${value}]) * ${size})
    On    ${machine}    sysbus LoadBinary @${FOLDER}/fill.bin ${address}
