# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Resource    ${KEYWORDS}


*** Test Cases ***
The Commands Answer On The Console
    Prepare Machine
    Wait For Prompt On Uart    uart:~$
    Write Line To Uart    ntru selftest
    Wait For Line On Uart    ees743ep1: passed
    Write Line To Uart    ntru bench
    Wait For Line On Uart    operation +set +instructions    treatAsRegex=true
    ${encrypt}=    Wait For Line On Uart    encrypt +ees743ep1 +(\\d+) +[1-9]    treatAsRegex=true
    Wait For Line On Uart    Energy is an estimate
    Write Line To Uart    ntru energy
    ${total}=    Wait For Line On Uart    encrypt +2 +(\\d+) +[1-9]    treatAsRegex=true
    Should Be True    0.98 < ${total.Groups[0]} / (2 * ${encrypt.Groups[0]}) < 1.02

Without Every Operation Only The Totals Work
    [Tags]    encrypt-only
    Prepare Machine
    Wait For Prompt On Uart    uart:~$
    Write Line To Uart    ntru bench
    Wait For Line On Uart    This needs CONFIG_NTRU_KEYGEN
    Write Line To Uart    ntru energy
    Wait For Line On Uart    encrypt +0 +0 +0    treatAsRegex=true
