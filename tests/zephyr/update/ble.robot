# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       mcumgr over Bluetooth. The gateway comes late, since each radio slows Renode.

Resource            node.resource


*** Variables ***
${SUPPORT}      ${CURDIR}/../../../boards/ntru/ntru_nrf52840dk/support
${WHOLE}        False


*** Test Cases ***
Only A Client That Knows The Passkey Gets In
    Go On The Air
    Await    node    public key
    Execute Command    sysbus.radio PaceEmulation
    Connect

    # ATT error 5 is "insufficient authentication".
    Tell    reset    write: ATT error 5
    Tell    just works    security: level 1, error [1-9]
    Tell    reset    write: ATT error 5
    Tell    disconnect    disconnected
    Connect
    Tell    pair    passkey\\?
    ${passkey}=    Await    node    passkey (\\d{6})
    Tell    ${{ str((int($passkey) + 1) % 1000000) }}    security: level 1, error [1-9]
    Tell    reset    write: ATT error 5

    Tell    pair    passkey\\?
    ${another}=    Await    node    passkey (\\d{6})
    Should Not Be Equal    ${passkey}    ${another}
    Tell    ${another}    security: level 4, error 0
    Tell    subscribe    subscribe: ATT error 0

    # A whole image takes Renode many minutes on the air: ask for it with --variable WHOLE:True.
    IF    ${WHOLE}
        ${new}=    Release    1.1.0
        Live    Over The Air    upload    ${new}
    ELSE
        ${small}=    Release    1.1.0    no code
        Live    Over The Air    upload    ${small}
        ${new}=    Stage    1.1.0
    END
    Live    Over The Air    restart_into    ${new}
    Await    node    (?s)1.1.0, on trial.*self-test passed.*public key

    # The bond has survived the update, and the client's connection leaves room for the gateway's.
    Await    courier    disconnected
    Connect
    Tell    pair    security: level 4, error 0
    Add    gateway    2
    Execute Command    sysbus LoadBinary @${FOLDER}/gateway.keys.bin 0xA9000
    Execute Command    include @${SAMPLE}/bridge.resc
    Await    node    (?s)session: opened.*update: confirmed


*** Keywords ***
Go On The Air
    Flash The Node
    Execute Command    include @${SUPPORT}/encryption.resc
    Execute Command    emulation CreateBLEMedium "air"
    Execute Command    connector Connect sysbus.radio air
    Execute Command    emulation SetGlobalQuantum "0.001"
    Add    courier    3
    Execute Command    include @${SUPPORT}/encryption.resc
    Execute Command    emulation CreateUartPtyTerminal "adapter" "${FOLDER}/adapter"
    Execute Command    connector Connect sysbus.uart1 adapter

Add
    [Arguments]    ${name}    ${address}
    Execute Command    mach clear
    Execute Command    $global.name="${name}"
    Execute Command    include @${SUPPORT}/machine.resc
    Execute Command    sysbus LoadELF @${BUILD}/${name}/zephyr/zephyr.elf
    Execute Command    runMacro $reset
    Execute Command    sysbus WriteDoubleWord 0x100000A4 ${address}
    Execute Command    sysbus.uart0 CreateFileBackend @${FOLDER}/${name}.log true
    Execute Command    connector Connect sysbus.radio air

Connect
    [Documentation]    Again after reason 62, a connection that never started, as any client does.
    FOR    ${_}    IN RANGE    5
        On    courier    sysbus.uart0 WriteLine "connect"
        ${outcome}=    Await    courier    found mcumgr|reason 62
        IF    $outcome == "found mcumgr"    RETURN
    END
    Fail    no connection in five tries

Tell
    [Arguments]    ${line}    ${answer}
    On    courier    sysbus.uart0 WriteLine "${line}"
    Await    courier    ${answer}

Await
    [Documentation]    For up to 20 emulated seconds. Returns what the pattern matched.
    [Arguments]    ${machine}    ${pattern}
    FOR    ${_}    IN RANGE    200
        Run For    0.1
        ${found}=    Next Match    ${machine}    ${pattern}
        IF    $found is not None    RETURN    ${found}
    END
    Should Say    ${machine}    ${pattern}
    Fail    ${machine} did not say ${pattern} anew
