# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The two samples with sessions, and an operator at the gateway's shell.

Resource            machines.resource
Library             ${CURDIR}/operator_desk.py


*** Keywords ***
Deploy
    [Arguments]    ${count}=1    ${device_keys}=${False}
    ${folder}=    Provision Fleet    ${BUILD}    ${count}    ${device_keys}
    Make Machines    ${folder}
    Execute Command    $global.gateway_keys=@${folder}/gateway.keys.bin
    Execute Command    include @${SAMPLE}/sessions.resc
    IF    not ${device_keys}
        On    node    sysbus LoadBinary @${folder}/node-1.key.bin 0x08016800
    END

Type
    [Documentation]    Logs in and gives the command, in 0.8 s. Returns what the last pattern matched.
    [Arguments]    ${command}    @{answer}
    News    gateway
    # A key takes dozens of quanta to print.
    Execute Command    emulation SetGlobalQuantum "0.001"
    ${matched}    ${seconds}=    Give Command    ${command}    @{answer}
    Execute Command    emulation SetGlobalQuantum "0.01"
    Run For    ${{ round(max(0.8 - $seconds, 0.01), 2) }}
    RETURN    ${matched}

Type Plainly
    [Arguments]    ${command}    @{answer}
    News    gateway
    ${file}=    File Of    ${command}
    Feed    uart0    ${file}
    Run For    0.3
    Should Say    gateway    @{answer}
