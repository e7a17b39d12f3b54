# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru
  timeout: 600
  platform_allow: [native_sim]

tests:
  ntru.keys: {}

  ntru.keys.every_tear:
    tags: full
    extra_args: EXTRA_CFLAGS=-DEVERY_TEAR
