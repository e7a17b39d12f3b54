/* SPDX-License-Identifier: Apache-2.0 */

/* What a Bluetooth controller's driver needs, as Zephyr 4.5 has it. The tests have such a driver.
 */

#ifndef NTRU_COMPAT_HCI_DRIVER_H_
#define NTRU_COMPAT_HCI_DRIVER_H_

#include <zephyr/bluetooth/buf.h>
#include <zephyr/drivers/bluetooth.h>

#include <ntru_compat/device.h>
#include <ntru_compat/release.h>

#ifdef BT_DT_HCI_DRIVER_CONFIG_GET

/* For a controller that needs no starting. */
static inline int ntru_hci_open(const struct device *dev)
{
	return 0;
}

#else /* Before 4.5, the driver is handed the host's function as it opens, and keeps it. */

struct bt_hci_driver_data {
	bt_hci_recv_t recv;
};

struct bt_hci_driver_config {
	uint32_t quirks;
};

#define BT_DT_HCI_DRIVER_CONFIG_GET(node)                                                          \
	{                                                                                          \
		0                                                                                  \
	}

static inline int ntru_hci_open(const struct device *dev, bt_hci_recv_t recv)
{
	((struct bt_hci_driver_data *)dev->data)->recv = recv;
	return 0;
}

static inline int bt_hci_recv_err(const struct device *dev, struct net_buf *buf)
{
	return ((struct bt_hci_driver_data *)dev->data)->recv(dev, buf);
}

#endif

/* From 4.2 a packet's type is its first byte, which this takes off. */
static inline bool ntru_hci_take_is_command(struct net_buf *buf)
{
#if NTRU_ZEPHYR_FROM(4, 2)
	return net_buf_pull_u8(buf) == BT_HCI_H4_CMD;
#else
	return bt_buf_get_type(buf) == BT_BUF_CMD;
#endif
}

#endif /* NTRU_COMPAT_HCI_DRIVER_H_ */
