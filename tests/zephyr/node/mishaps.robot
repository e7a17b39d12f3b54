# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       The node reads its sensor a second after it starts, and then every 2 seconds.
...                 Its watchdog bites after 4.

Library             ${CURDIR}/workbench.py


*** Variables ***
${UNDEFINED}    0xDE00
${SPIN}         0xE7FE


*** Test Cases ***
A Key Arrives At The First Try While The Node Prints, At The Line's Own Pace
    Prepare The Node    ${ELF}    timed=True    rotated=True
    Attach The Sensor
    Serve Until Readings Are    1.0
    Serve    1.6
    Serve Until Readings Are    1.0    1.1    step=0.002    keys=1
    Serve    0.5
    Should Have Said    the gateway's key is now
    ${overruns}=    Execute Command    sysbus.usart3 Overruns
    Should Be Equal As Integers    ${overruns}    0

    # The core stalls, as in an erase, and the UART overruns.
    Serve Until Readings Are    1.0    1.1    1.2
    Serve    0.3
    Execute Command    cpu IsHalted true
    Put On The Line    noise
    Run Alone    0.01
    Execute Command    cpu IsHalted false
    Run Alone Until    line: bytes_lost=1
    Stack Should Have Room

The Sensor Does Not Answer At Boot
    Prepare The Node    ${ELF}
    Run Alone Until    resetting in 4 s
    Should Have Said    stopped: cannot use the sensor    resetting in 2 s
    Attach The Sensor
    Serve Until Readings Are    3.0

A Hang, And Then A Fault
    Prepare The Node    ${ELF}
    Attach The Sensor
    Serve Until Readings Are    1.0
    ${code}=    Patch    ntru_queue_push    ${SPIN}
    Run Alone Until    node 1, boot 2
    Patch    ntru_queue_push    ${UNDEFINED}
    Run Alone Until    fatal error
    Patch    ntru_queue_push    ${code}
    Serve Until Readings Are    1.0    3.0

A Loop Of Faults Slows Down, And Ends With Its Cause
    Prepare The Node    ${ELF}
    Attach The Sensor
    ${code}=    Patch    main    ${UNDEFINED}
    Run Alone Until    waiting 8 s
    # The allowance, and waits of 1, 2 and 4 s. Each of these boots erased the seed's pages.
    ${boots}=    Times Said    fatal error
    Should Be Equal As Integers    ${boots}    67
    Patch    main    ${code}
    Run Alone    7
    ${starts}=    Times Said    node 1, boot
    Should Be Equal As Integers    ${starts}    0
    Serve Until Readings Are    1.0

The Settings Are Erased While Readings Wait
    Prepare The Node    ${ELF}
    Attach The Sensor
    Run Alone Until    reading 1:
    Erase The Settings
    Execute Command    machine Reset
    Run Alone Until    (?s)this is boot 2.*reading 0:
    Execute Command    machine Reset
    Serve Until Readings Are    1.0    1.1    2.0    3.0
    Should Have Said    node 1, boot 3
    Stack Should Have Room
