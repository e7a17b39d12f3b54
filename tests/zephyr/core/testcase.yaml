# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru
  timeout: 600

# The default sets differ, so that between them the scenarios build all 16 choices.
tests:
  ntru.core.all_sets:
    platform_allow: [ntru_nrf52840dk]
    extra_configs:
      - CONFIG_NTRU_SET_EES743EP1=y
      - CONFIG_NTRU_WITH_ALL_SETS=y
      - CONFIG_NTRU_SEAL=y

  # Product form with SHA-256, and the ordinary form with SHA-1.
  ntru.core.fast:
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_EES443EP1=y
      - CONFIG_NTRU_WITH_EES401EP1=y
      - CONFIG_NTRU_SEAL=y

  ntru.core.psa:
    platform_allow: [native_sim]
    extra_args: EXTRA_CONF_FILE=psa.conf
    extra_configs:
      - CONFIG_NTRU_SET_EES541EP1=y
      - CONFIG_NTRU_WITH_ALL_SETS=y
      - CONFIG_NTRU_PROFILE_SMALL=y
      - CONFIG_NTRU_HASH_PSA=y
      - CONFIG_NTRU_SEAL=y
      - CONFIG_NTRU_AEAD_PSA=y

  ntru.core.tinycrypt.decrypt_only:
    modules: [tinycrypt]
    tags: full
    platform_allow: [native_sim]
    extra_args: EXTRA_CONF_FILE=sets_sha256.conf
    extra_configs:
      - CONFIG_NTRU_SET_EES587EP1=y
      - CONFIG_NTRU_HASH_TINYCRYPT=y
      - CONFIG_NTRU_KEYGEN=n
      - CONFIG_NTRU_ENCRYPT=n

  ntru.core.all_sets.host:
    tags: full
    platform_allow: [native_sim]
    extra_configs:
      - CONFIG_NTRU_SET_EES1087EP2=y
      - CONFIG_NTRU_WITH_ALL_SETS=y
      - CONFIG_NTRU_SEAL=y

  ntru.core.small:
    tags: full
    platform_allow: [ntru_nrf52840dk]
    extra_configs:
      - CONFIG_NTRU_SET_EES659EP1=y
      - CONFIG_NTRU_WITH_ALL_SETS=y
      - CONFIG_NTRU_PROFILE_SMALL=y

  # These two run all three operations of all 16 sets in 16 KB of RAM.
  ntru.core.small.15_sets:
    tags: full
    platform_allow: [ntru_stm32f072b_disco]
    extra_args: EXTRA_CONF_FILE="sets_sha1.conf;sets_sha256.conf"
    extra_configs:
      - CONFIG_NTRU_SET_EES1171EP1=y
      - CONFIG_NTRU_WITH_EES1499EP1=n
      - CONFIG_NTRU_PROFILE_SMALL=y
      - CONFIG_TEST_ONE_ORIGIN=y
      - CONFIG_TEST_REJECTS_PER_SET=1

  ntru.core.small.largest_set:
    tags: full
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_EES1499EP1=y
      - CONFIG_NTRU_PROFILE_SMALL=y
      - CONFIG_TEST_ONE_ORIGIN=y
      - CONFIG_ZTEST_STACK_SIZE=1088

  ntru.core.fast.large:
    tags: full
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_EES1087EP1=y
      - CONFIG_NTRU_WITH_EES587EP1=y
      - CONFIG_NTRU_WITH_EES743EP1=y
      - CONFIG_NTRU_WITH_EES761EP1=y
      - CONFIG_TEST_ONE_ORIGIN=y
      - CONFIG_TEST_REJECTS_PER_SET=4
      - CONFIG_ZTEST_STACK_SIZE=1792

  ntru.core.tinycrypt.no_asm:
    modules: [tinycrypt]
    tags: full
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_EES677EP1=y
      - CONFIG_NTRU_WITH_EES443EP1=y
      - CONFIG_NTRU_HASH_TINYCRYPT=y
      - CONFIG_NTRU_ASM=n
      - CONFIG_TEST_ONE_ORIGIN=y

  ntru.core.public_addresses.encrypt_only:
    tags: full
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_EES613EP1=y
      - CONFIG_NTRU_WITH_EES401EP2=y
      - CONFIG_TEST_ONE_ORIGIN=y
      - CONFIG_NTRU_SECRET_ADDRESSES=n
      - CONFIG_NTRU_KEYGEN=n
      - CONFIG_NTRU_DECRYPT=n

  ntru.core.public_addresses.keygen_only:
    tags: full
    platform_allow: [ntru_nrf52840dk]
    extra_configs:
      - CONFIG_NTRU_SET_EES401EP1=y
      - CONFIG_NTRU_WITH_EES587EP1=y
      - CONFIG_NTRU_SECRET_ADDRESSES=n
      - CONFIG_NTRU_ENCRYPT=n
      - CONFIG_NTRU_DECRYPT=n

  ntru.core.standard:
    tags: full
    platform_allow: [native_sim]
    extra_configs:
      - CONFIG_NTRU_SET_EES887EP1=y
      - CONFIG_NTRU_WITH_EES401EP1=y
      - CONFIG_NTRU_VARIANT_STANDARD=y

  ntru.core.product_form.psa:
    tags: full
    platform_allow: [ntru_nrf52840dk]
    extra_args: EXTRA_CONF_FILE=psa.conf
    extra_configs:
      - CONFIG_NTRU_SET_EES401EP2=y
      - CONFIG_NTRU_WITH_EES443EP1=y
      - CONFIG_NTRU_VARIANT_PRODUCT_FORM=y
      - CONFIG_NTRU_HASH_PSA=y
      - CONFIG_NTRU_SEAL=y
      - CONFIG_NTRU_AEAD_PSA=y

  ntru.core.pattern.overlapping:
    tags: full
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_EES761EP1=y
      - CONFIG_NTRU_VARIANT_PATTERN=y
      - CONFIG_NTRU_PATTERN_OVERLAPPING=y
      - CONFIG_NTRU_KEYGEN=n

  ntru.core.pattern.mixed:
    tags: full
    platform_allow: [native_sim]
    extra_configs:
      - CONFIG_NTRU_SET_EES1087EP1=y
      - CONFIG_NTRU_VARIANT_PATTERN=y
      - CONFIG_NTRU_PATTERN_MIXED=y

  ntru.core.pattern.unmixed:
    tags: full
    platform_allow: [native_sim]
    extra_configs:
      - CONFIG_NTRU_SET_EES449EP1=y
      - CONFIG_NTRU_VARIANT_PATTERN=y
      - CONFIG_NTRU_PATTERN_UNMIXED=y

  # Whole operations, SHA-256 and products over GF(2) run on the verilated RTL.
  ntru.core.accel.engine:
    tags: full
    platform_allow: [ntru_arty_a7]
    extra_configs:
      - CONFIG_NTRU_SET_EES677EP1=y
      - CONFIG_NTRU_WITH_ALL_SETS=y
      - CONFIG_TEST_ONE_ORIGIN=y

  # Only the products do.
  ntru.core.accel.interrupt:
    tags: full
    platform_allow: [ntru_arty_a7]
    extra_configs:
      - CONFIG_NTRU_SET_EES677EP1=y
      - CONFIG_NTRU_WITH_ALL_SETS=y
      - CONFIG_NTRU_ACCEL_ENGINE=n
      - CONFIG_NTRU_ACCEL_HASH=n
      - CONFIG_NTRU_ACCEL_BINARY=n
      - CONFIG_TEST_ONE_ORIGIN=y

  # Each multiplier has its own way to a key, so these two try the units with the other two.
  ntru.core.accel.polled:
    tags: full
    platform_allow: [ntru_arty_a7]
    extra_configs:
      - CONFIG_NTRU_SET_EES443EP1=y
      - CONFIG_NTRU_WITH_EES541EP1=y
      - CONFIG_NTRU_PROFILE_SMALL=y
      - CONFIG_NTRU_ACCEL_ENGINE=n
      - CONFIG_NTRU_ACCEL_INTERRUPT=n
      - CONFIG_TEST_ONE_ORIGIN=y

  ntru.core.accel.dma:
    tags: full
    platform_allow: [ntru_arty_a7]
    extra_args: EXTRA_DTC_OVERLAY_FILE=../../../boards/ntru/ntru_arty_a7/dma.overlay
    extra_configs:
      - CONFIG_NTRU_SET_EES743EP1=y
      - CONFIG_NTRU_WITH_EES677EP1=y
      - CONFIG_NTRU_SEAL=y
      - CONFIG_NTRU_ACCEL_ENGINE=n
      - CONFIG_NTRU_ACCEL_DMA=y
      - CONFIG_NTRU_SECRET_ADDRESSES=n
      - CONFIG_TEST_ONE_ORIGIN=y
