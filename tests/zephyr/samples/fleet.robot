# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       One gateway, the Cortex-M0 on its UART as node 1, and nodes 2 to 4 on Bluetooth.
...                 Bluetooth's stacks have Zephyr's default sizes, and the MPU guards them.

Resource            desk.resource


*** Test Cases ***
Three Bluetooth Nodes And A UART Node At Once
    Deploy    count=4
    On    node    sysbus.i2c1.sensor Temperature 1.25
    Execute Command    include @${SAMPLE}/radio.resc
    FOR    ${id}    IN    2    3    4
        Add Radio Node    ${id}
    END

    FOR    ${id}    IN    1    2    3    4
        Run Until    gateway    node-${id}:","n":"boot","v":1,.*"Cel","v":${id}.25}
    END
    Should Say    gateway    node 2: connected, ATT MTU 23\\s    node 3: connected, ATT MTU 247
    ...    node 4: connected, ATT MTU 517

    # The same reading costs more air where it goes in fragments.
    ${small}=    Should Say    radio2    radio: since boot    transmit took .* (\\d+) uJ
    ${large}=    Should Say    radio4    radio: since boot    transmit took .* (\\d+) uJ
    Should Be True    int($small[0]) > 2 * int($large[0]) > 0

    # Node 3 has fed its watchdog so far. Now its main loop hangs, and the watchdog resets it.
    Should Say    radio3    node 3, boot 1
    ${feed}=    On    radio3    sysbus GetSymbolAddress "ntru_recovery_feed"
    ${code}=    On    radio3    sysbus ReadWord ${feed}
    Should Be True    not ${{ "boot 2" in pathlib.Path($FOLDER, "radio3.log").read_text() }}
    On    radio3    sysbus WriteWord ${feed} 0xE7FE
    Run Until    radio3    node 3, boot 2
    On    radio3    sysbus WriteWord ${feed} ${code}

    # Meanwhile node 4 sleeps: it skips nine connection events in ten, and its core all but stops.
    ${frames}=    On    radio4    sysbus.radio FramesSent
    ${instructions}=    On    radio4    cpu ExecutedInstructions
    Run For    0.9
    ${now}=    On    radio4    sysbus.radio FramesSent
    Should Be True    1 <= ${now} - ${frames} <= 4
    ${now}=    On    radio4    cpu ExecutedInstructions
    Should Be True    ${now} - ${instructions} < 0.002 * 64e6

    # The gateway finds node 3 again by itself, and has kept the others.
    Run Until    gateway    node-3:","n":"boot","v":2,
    ${lost}=    Should Say    gateway    node (\\d): connection lost
    Should Be True    $lost == ["3"]


*** Keywords ***
Add Radio Node
    [Arguments]    ${id}
    Execute Command    $global.name="radio${id}"
    Execute Command    $global.radio_elf=@${BUILD}/radio_${id}/zephyr/zephyr.elf
    Execute Command    $global.radio_record=@${FOLDER}/node-${id}.bin
    Execute Command    $global.radio_key=@${FOLDER}/node-${id}.key.bin
    Execute Command    $global.radio_address=${id}
    Execute Command    include @${SAMPLE}/radio_node.resc
    Execute Command    sysbus.uart0 CreateFileBackend @${FOLDER}/radio${id}.log true
    Execute Command    sysbus.twi0.sensor Temperature ${id}.25

Run Until
    [Documentation]    For at most 8 seconds of the emulation.
    [Arguments]    ${machine}    ${pattern}
    FOR    ${_}    IN RANGE    80
        ${said}=    Has Said    ${machine}    ${pattern}
        IF    ${said}    RETURN
        Run For    0.1
    END
    Should Say    ${machine}    ${pattern}
