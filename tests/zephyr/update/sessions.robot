# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       Updates of a node that is wired to its gateway. A trial lasts 15 seconds.

Resource            node.resource


*** Test Cases ***
A Running Node Takes A New Version Through Mcumgr, And No Older One
    Deploy    pressing=False
    ${new}=    Release    1.1.0
    Live    Run Update    status    status=${0}    says=running: 1.0.0, confirmed
    Live    Client Should Be Locked Out    ${new}
    Node Should Say    mcumgr is locked
    Keep Pressing The Button
    Live    Run Update    send    ${new}    status=${0}    says=bytes.*1.1.0 is running and confirmed
    Node Should Say    Swap type: test    running 1.1.0, on trial    self-test passed
    ...    session: opened    update: confirmed
    Run For    16
    ${text}=    Node Should Say
    Should Not Contain    ${text}    MCUboot

    ${old}=    Stage    1.0.9    requested=True
    Live    Run Update    send    ${old}    status=${1}    says=refuses the older 1.0.9
    Reset    node
    Run For    4
    Node Should Say    erased due to downgrade prevention    running 1.1.0, confirmed
    Nothing Should Be Lost    1    2    3

An Image That Is Altered Or Signed By Another Is Refused
    Deploy
    FOR    ${flaw}    IN    altered code    altered version    altered signature    foreign key
        ${file}=    Stage    1.1.0    ${flaw}
        Live    Run Update    send    ${file}    status=${1}    says=MCUboot refused .* 1.0.0 still runs
        Run For    2
        Node Should Say    secondary slot is not valid    running 1.0.0, confirmed
    END
    Nothing Should Be Lost    1    2    3    4    5

An Image Without A Handshake Is Rolled Back, Whatever A Client Says
    Deploy
    On    node    connector Disconnect sysbus.uart1 line
    ${new}=    Stage    1.1.0
    ${refusal}=    Live    Client Confirms    ${new}
    Should Be Empty    ${refusal}
    Reset    node
    Run For    4
    Node Should Say    will have a trial all the same    1.1.0, on trial    self-test passed
    ${refusal}=    Live    Client Confirms    ${new}
    Should Contain    ${refusal}    EBADSTATE
    Run For    18
    ${text}=    Node Should Say    not confirmed in time    Swap type: revert    1.0.0, confirmed
    Should Not Contain    ${text}    update: confirmed

    # The old image sends what the new one had queued.
    On    node    connector Connect sysbus.uart1 line
    Run For    20
    Nothing Should Be Lost    1    2    3

An Image That Fails The Self-Test Or Crashes Is Rolled Back At Once
    Deploy
    ${new}=    Stage    1.1.0    wrong answer
    Live    Run Update    send    ${new}    status=${1}    says=failed its trial, and 1.0.0 is back
    Run For    2
    Node Should Say    1.1.0, on trial    self-test failed at key generation    1.0.0, confirmed
    Stage    1.2.0    crash    requested=True
    Reset    node
    Run For    7
    Node Should Say    Image version: v1.2.0    fatal error    revert    1.0.0, confirmed
    Nothing Should Be Lost    1    2    3

Power Fails In The Middle Of The Swap And Of The Rollback
    Deploy
    On    node    connector Disconnect sysbus.uart1 line
    Stage    1.1.0    requested=True
    Cut The Swap Short
    Node Should Say    1.1.0, on trial
    Cut The Swap Short
    Node Should Say    1.0.0, confirmed

    On    node    connector Connect sysbus.uart1 line
    Stage    1.2.0    requested=True
    Cut The Swap Short
    Node Should Say    1.2.0, on trial    update: confirmed
    Nothing Should Be Lost    1    2    3    4


*** Keywords ***
Keep Pressing The Button
    On    node    include @${NODE}/../../boards/ntru/ntru_nrf52840dk/support/button.resc

Deploy
    [Arguments]    ${pressing}=True
    Flash The Node
    IF    ${pressing}    Keep Pressing The Button
    Execute Command    $global.gateway_elf=@${BUILD}/gateway/zephyr/zephyr.elf
    Execute Command    $global.gateway_keys=@${FOLDER}/gateway.keys.bin
    Execute Command    include @${NODE}/wired_gateway.resc
    On    gateway    sysbus.uart0 CreateFileBackend @${FOLDER}/gateway.log true
    On    gateway    include @${SAMPLE}/bridge.resc
    ${keys}=    Stored Keys
    Set Test Variable    ${KEYS}    ${keys}
    Run For    3
    Node Should Say    Booting MCUboot    running 1.0.0, confirmed    session: opened

Stored Keys
    ${keys}=    On    node    sysbus ReadBytes 0xDD000 0x1000
    ${record}=    On    node    sysbus ReadBytes 0xFC000 0x1000
    RETURN    ${keys}${record}

Nothing Should Be Lost
    [Documentation]    No reading, key or counter, over these boots of the application.
    [Arguments]    @{boots}
    No Reading Should Be Missing    @{boots}
    Hello Counters Should Rise    ${{ len($boots) }}
    ${now}=    Stored Keys
    Should Be True    $now == $KEYS

Cut The Swap Short
    [Documentation]    While pages move up, before an erase, and twice while they change places.
    FOR    ${cut}    IN    flashController CutPowerInWords 5000    dataFlash CutPowerIn 30
    ...    flashController CutPowerInWords 20000    flashController CutPowerInWords 1500
        Reset    node
        On    node    sysbus.${cut}
        Run For    2
        ${is_cut}=    On    node    sysbus.dataFlash PowerIsCut
        Should Be Equal    ${is_cut}    True
        ${text}=    Node Should Say    Starting swap
        Should Not Contain    ${text}    Jumping
    END
    Reset    node
    Run For    5
