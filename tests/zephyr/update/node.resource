# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The node under MCUboot, at version 1.0.0.

Resource            ../samples/machines.resource
Library             ${CURDIR}/../samples/operator_desk.py
Library             ${CURDIR}/releases.py


*** Variables ***
${NODE}         ${CURDIR}/../../../samples/sensor_node
${SLOT_1}       0x75000


*** Keywords ***
Flash The Node
    ${folder}=    Provision Fleet    ${BUILD}
    Set Test Variable    ${FOLDER}    ${folder}
    Release From    ${BUILD}    ${folder}
    Execute Command    $mcuboot=@${BUILD}/mcuboot/zephyr/zephyr.bin
    Execute Command    $node_image=@${BUILD}/sensor_node/zephyr/zephyr.signed.bin
    Execute Command    $node_record=@${folder}/node-1.bin
    Execute Command    $node_key=@${folder}/node-1.key.bin
    Execute Command    $node_port="${folder}/port"
    Execute Command    include @${NODE}/mcuboot.resc
    Execute Command    emulation SetGlobalQuantum "0.01"
    Execute Command    emulation SetGlobalAdvanceImmediately true
    On    node    sysbus.uart0 CreateFileBackend @${folder}/node.log true
    On    node    sysbus.uart1 CreateFileBackend @${folder}/line.bin true

Stage
    [Documentation]    Puts a release where an upload would, which takes far less time.
    [Arguments]    @{release}    &{options}
    ${file}=    Release    @{release}    &{options}
    On    node    sysbus LoadBinary @${file} ${SLOT_1}
    RETURN    ${file}

Live
    [Documentation]    Runs a keyword while the emulation keeps to the clock, as a client needs.
    [Arguments]    ${keyword}    @{arguments}    &{named}
    Execute Command    emulation SetGlobalAdvanceImmediately false
    Start Emulation
    ${result}=    Run Keyword    ${keyword}    @{arguments}    &{named}
    Execute Command    pause
    Execute Command    emulation SetGlobalAdvanceImmediately true
    RETURN    ${result}

Node Should Say
    [Documentation]    In this order. Returns all that it has said since the last call.
    [Arguments]    @{lines}
    ${text}=    News    node
    Lines Should Follow    ${text}    @{lines}
    RETURN    ${text}
