/* SPDX-License-Identifier: Apache-2.0 */

#ifdef CONFIG_RISCV
#define NTRU_IMAGE_END __rom_region_end
#else
#define NTRU_IMAGE_END (__rom_region_start + _flash_used)
#endif

ASSERT(DEFINED(ntru_partition_start) ? ABSOLUTE(NTRU_IMAGE_END) <= ntru_partition_start ||
       ABSOLUTE(__rom_region_start) >= ntru_partition_start + ntru_partition_size : 1,
       "NTRU: the image reaches into ntru_partition. Move the partition, or make the image smaller.")

ASSERT(DEFINED(ntru_secrets_start) ? ABSOLUTE(NTRU_IMAGE_END) <= ntru_secrets_start ||
       ABSOLUTE(__rom_region_start) >= ntru_secrets_start + ntru_secrets_size : 1,
       "NTRU: the image reaches into ntru_secrets_partition. Move it, or make the image smaller.")
