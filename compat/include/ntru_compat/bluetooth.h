/* SPDX-License-Identifier: Apache-2.0 */

/* Zephyr's Bluetooth host, with the names of its newest release. */

#ifndef NTRU_COMPAT_BLUETOOTH_H_
#define NTRU_COMPAT_BLUETOOTH_H_

#include <zephyr/bluetooth/bluetooth.h>
#include <zephyr/bluetooth/conn.h>
#include <zephyr/bluetooth/gatt.h>

#include <ntru_compat/release.h>

/* Before 4.0. The option is an enumerator, but this macro came with it. */
#ifndef BT_LE_ADV_CONN_FAST_1
#define BT_LE_ADV_OPT_CONN (BT_LE_ADV_OPT_CONNECTABLE | BT_LE_ADV_OPT_ONE_TIME)
#endif

/* Before 4.2. */
#ifndef BT_GATT_CCC_MANAGED_USER_DATA_INIT
#define BT_GATT_CCC_MANAGED_USER_DATA_INIT BT_GATT_CCC_INITIALIZER
#define bt_gatt_ccc_managed_user_data      _bt_gatt_ccc
#endif

static inline uint32_t ntru_bt_interval_us(const struct bt_conn_le_info *info)
{
#if NTRU_ZEPHYR_FROM(4, 4)
	return info->interval_us;
#else
	return info->interval * 1250U;
#endif
}

#endif /* NTRU_COMPAT_BLUETOOTH_H_ */
