# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       From `ntru gateway`, over a serial line, to the node under MCUboot.

Resource            node.resource
Library             ${CURDIR}/linux_gateway.py

Test Teardown       Stop Everything


*** Test Cases ***
An Image Survives A Power Cut, And One That Fails Its Trial Stops Its Rollout
    Flash The Node
    On    node    emulation CreateUartPtyTerminal "line" "${FOLDER}/line"
    On    node    connector Connect sysbus.uart1 line
    Serve    ${FOLDER}
    Execute Command    emulation SetGlobalAdvanceImmediately false
    Start Emulation
    Store Should Come To    SELECT version, trial FROM firmware    [("1.0.0", 0)]
    Ntru    send    ${FOLDER}    --all    --set    interval\=1    --wait

    # The power fails in the middle of a write to the slot.
    ${good}=    Release    1.1.0
    Execute Command    pause
    On    node    sysbus.flashController CutPowerInWords 5000
    Ntru    update    start    ${FOLDER}    ${good}    --all
    Wait Until Keyword Succeeds    300s    0s    Power Should Be Cut
    Reset    node
    Start Emulation
    Ntru    update    progress    ${FOLDER}    --wait
    Store Should Come To    SELECT version, trial FROM firmware    [("1.1.0", 0)]
    ${text}=    Node Should Say    receiving an image    1.0.0, confirmed    to try the new image
    ...    Swap type: test    1.1.0, on trial    self-test passed    update: confirmed
    Should Contain X Times    ${text}    receiving an image    1

    ${bad}=    Release    1.2.0    resets
    Ntru    update    start    ${FOLDER}    ${bad}    --all    --wait    status=${1}
    Store Should Come To    SELECT state FROM updates ORDER BY rollout    [("done",), ("rolled back",)]
    Store Should Come To    SELECT state FROM rollouts    [("done",), ("stopped",)]
    Node Should Say    Image version: v1.2.0    Swap type: revert    1.1.0, confirmed
    Every Reading Should Be Stored With Its Time    4


*** Keywords ***
Power Should Be Cut
    [Documentation]    In steps, or the watchdog could end the cut before it is seen.
    Run For    0.5
    ${is_cut}=    On    node    sysbus.dataFlash PowerIsCut
    Should Be Equal    ${is_cut}    True

Stop Everything
    Stop Serving
    Test Teardown
