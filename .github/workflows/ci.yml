# SPDX-License-Identifier: Apache-2.0

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    # Debian's release fixes the versions of the compilers and of clang-format.
    container: debian:12
    timeout-minutes: 240
    env:
      NTRU_CACHE: /opt/zephyr-ntru
    steps:
      - name: Install git and Python
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git python3
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4.2.2
      - uses: actions/cache@v4.2.3
        with:
          path: /opt/zephyr-ntru
          key: debian-12-${{ hashFiles('west.yml', 'requirements/*', 'scripts/env/*.py') }}
      - run: bash .ci/run --full --require-zephyr

  # The job above has the release that west.yml names. These run only what needs Zephyr.
  zephyr:
    strategy:
      fail-fast: false
      matrix:
        release: [v3.7.0, v4.1.0, v4.2.0, v4.3.0]
        debian: [12]
        include:
          # These need Python 3.12, and 4.5 needs CMake 3.28.
          - {release: v4.4.0, debian: 13}
          - {release: v4.5.0, debian: 13}
    runs-on: ubuntu-24.04
    container: debian:${{ matrix.debian }}
    timeout-minutes: 120
    steps:
      - name: Install git and Python
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git python3
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4.2.2
      - name: Choose the release
        run: |
          sed -i 's/revision: .*/revision: ${{ matrix.release }}/' west.yml
      - run: ./run test --require-zephyr tests/zephyr samples
      - run: ./run test --require-zephyr --full tests/zephyr/test_bystanders.py tests/zephyr/os/test_builds.py
      - run: ./run test --require-zephyr --full -s sample.ntru.update

  nrf-connect-sdk:
    strategy:
      fail-fast: false
      matrix:
        release: [v2.9.0, v3.1.0]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Install git and Python
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git python3
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4.2.2
        with:
          path: zephyr-ntru
      - name: Put the SDK around the module
        run: |
          zephyr-ntru/run west init -m https://github.com/nrfconnect/sdk-nrf --mr ${{ matrix.release }} .
          zephyr-ntru/run west update --narrow --fetch-opt=--depth=1
      - run: zephyr-ntru/run test --require-zephyr -s ntru.core.all_sets
      - name: Build the samples
        run: |
          for sample in sensor_node gateway; do
            zephyr-ntru/run west build --sysbuild -b ntru_nrf52840dk -d "build/$sample" \
              "zephyr-ntru/samples/$sample" -- -DSB_CONFIG_PARTITION_MANAGER=n
          done
