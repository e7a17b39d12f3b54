# SPDX-License-Identifier: Apache-2.0

*** Settings ***
Documentation       In sealed mode nobody answers, so the self-test alone decides.

Resource            node.resource


*** Test Cases ***
The Self-Test Alone Decides, And The Counters Go On
    Flash The Node
    Run For    2
    Stage    1.1.0    wrong answer    requested=True
    Reset    node
    Run For    6
    ${text}=    Node Should Say    1.1.0, on trial    self-test failed    1.0.0, confirmed
    Should Not Contain    ${text}    update: confirmed

    Stage    1.2.0    requested=True
    Reset    node
    Run For    4
    Node Should Say    1.2.0, on trial    self-test passed    update: confirmed
    Reset    node
    Run For    2
    Node Should Say    Swap type: none    1.2.0, confirmed
    Gateway Should Accept All Sent    4
