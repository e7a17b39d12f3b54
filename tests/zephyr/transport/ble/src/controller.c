/* SPDX-License-Identifier: Apache-2.0 */

#include "controller.h"

#include <zephyr/bluetooth/hci.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/ztest.h>

#include <ntru_compat/hci_driver.h>

#define ACL_SIZE       251
#define ADVERTISING_MS 50

/* The lowest byte of each address. */
enum {
	NODE = 1,
	GATEWAY,
	MUTE,
	TWIN,
	STRANGER
};

struct packet {
	bool is_command;
	uint16_t len;
	uint8_t bytes[BT_HCI_ACL_HDR_SIZE + ACL_SIZE + 1];
};

K_MSGQ_DEFINE(from_host, sizeof(struct packet), 16, 4);

struct air air;
static bool scanning;
static uint16_t last_handle;
/* The two ends of the link, or 0. No handle is used twice. */
static uint16_t central;
static uint16_t peripheral;

static void deliver(struct net_buf *buf)
{
	zassert_ok(bt_hci_recv_err(DEVICE_DT_GET(DT_NODELABEL(looped)), buf));
}

static struct net_buf *event(uint8_t code, size_t len)
{
	struct net_buf *buf = bt_buf_get_evt(code, false, K_FOREVER);

	net_buf_add_u8(buf, code);
	net_buf_add_u8(buf, len);
	return buf;
}

static void tell(uint8_t code, const void *data, size_t len)
{
	struct net_buf *buf = event(code, len);

	net_buf_add_mem(buf, data, len);
	deliver(buf);
}

static void tell_le(uint8_t code, const void *data, size_t len)
{
	struct net_buf *buf = event(BT_HCI_EVT_LE_META_EVENT, 1 + len);

	net_buf_add_u8(buf, code);
	net_buf_add_mem(buf, data, len);
	deliver(buf);
}

static uint16_t tell_connected(uint8_t role, uint8_t peer)
{
	const struct bt_hci_evt_le_conn_complete made = {
		.handle = last_handle = last_handle % 0xE00 + 1,
		.role = role,
		.peer_addr.a.val = {peer},
		.interval = 24,
		.supv_timeout = 100,
	};

	air.advertising &= role != BT_HCI_ROLE_PERIPHERAL;
	tell_le(BT_HCI_EVT_LE_CONN_COMPLETE, &made, sizeof(made));
	return made.handle;
}

static void tell_ended(uint16_t handle)
{
	const struct bt_hci_evt_disconn_complete ended = {0, handle, BT_HCI_ERR_CONN_TIMEOUT};

	tell(BT_HCI_EVT_DISCONN_COMPLETE, &ended, sizeof(ended));
}

void air_cut(void)
{
	const uint16_t ends[] = {central, peripheral};

	central = peripheral = 0;
	for (size_t i = 0; i < ARRAY_SIZE(ends) && ends[i] != 0; i++) {
		tell_ended(ends[i]);
	}
}

void air_add_stranger(void)
{
	static uint8_t strangers;

	zassert_true(air.advertising);
	tell_connected(BT_HCI_ROLE_PERIPHERAL, STRANGER + strangers++);
}

static void connect(uint8_t peer)
{
	if (peer == MUTE || peer == TWIN) {
		air.to_mute++;
		tell_connected(BT_HCI_ROLE_CENTRAL, peer);
	} else if (air.advertising) {
		air.links++;
		air.latency = 0;
		peripheral = tell_connected(BT_HCI_ROLE_PERIPHERAL, GATEWAY);
		central = tell_connected(BT_HCI_ROLE_CENTRAL, NODE);
	}
}

static void retime(const struct hci_cp_le_conn_update *wish)
{
	struct bt_hci_evt_le_conn_update_complete done = {
		0, central, wish->conn_interval_max, wish->conn_latency, wish->supervision_timeout};

	/* The rule of the specification, with both sides in microseconds. */
	zassert_true(done.supv_timeout * 10000 > 2 * (1 + done.latency) * done.interval * 1250);
	if (wish->handle == central) {
		air.latency = done.latency;
		tell_le(BT_HCI_EVT_LE_CONN_UPDATE_COMPLETE, &done, sizeof(done));
		done.handle = peripheral;
		tell_le(BT_HCI_EVT_LE_CONN_UPDATE_COMPLETE, &done, sizeof(done));
	}
}

/* Any command succeeds. Those that are not named here answer with zeros. */
static void obey(uint16_t opcode, const uint8_t *arguments)
{
	uint8_t answer[4 + 64] = {1, opcode, opcode >> 8};
	uint8_t *result = &answer[4];
	const struct bt_hci_evt_cmd_status begun = {0, 1, opcode};

	switch (opcode) {
	case BT_HCI_OP_LE_CREATE_CONN:
		tell(BT_HCI_EVT_CMD_STATUS, &begun, sizeof(begun));
		connect(((const struct bt_hci_cp_le_create_conn *)arguments)->peer_addr.a.val[0]);
		return;
	case BT_HCI_OP_LE_CONN_UPDATE:
		tell(BT_HCI_EVT_CMD_STATUS, &begun, sizeof(begun));
		retime((const struct hci_cp_le_conn_update *)arguments);
		return;
	case BT_HCI_OP_DISCONNECT:
		tell(BT_HCI_EVT_CMD_STATUS, &begun, sizeof(begun));
		air.hang_ups++;
		if (sys_get_le16(arguments) == central || sys_get_le16(arguments) == peripheral) {
			air_cut();
		} else {
			tell_ended(sys_get_le16(arguments));
		}
		return;
	case BT_HCI_OP_READ_LOCAL_FEATURES:
		result[4] = BIT(5) | BIT(6); /* LE, and nothing else */
		break;
	case BT_HCI_OP_READ_BD_ADDR:
		result[0] = NODE;
		break;
	case BT_HCI_OP_LE_READ_BUFFER_SIZE:
		sys_put_le16(ACL_SIZE, result);
		result[2] = CONFIG_BT_BUF_ACL_TX_COUNT;
		break;
	case BT_HCI_OP_LE_SET_ADV_DATA:
		air.advertised_len = arguments[0];
		memcpy(air.advertised, &arguments[1], air.advertised_len);
		break;
	case BT_HCI_OP_LE_SET_ADV_ENABLE:
		air.advertising = arguments[0];
		break;
	case BT_HCI_OP_LE_SET_SCAN_ENABLE:
		scanning = arguments[0];
		break;
	default:
		break;
	}
	tell(BT_HCI_EVT_CMD_COMPLETE, answer, sizeof(answer));
}

static void relay(struct packet *packet)
{
	const uint16_t handle = bt_acl_handle(sys_get_le16(packet->bytes));
	const bool starts = bt_acl_flags(sys_get_le16(packet->bytes)) != BT_ACL_CONT;
	const uint8_t sent[] = {1, handle, handle >> 8, 1, 0};
	uint8_t *att = &packet->bytes[BT_HCI_ACL_HDR_SIZE + 4];

	if ((handle != central && handle != peripheral) || air.stalled) {
		return;
	}
	if (air.cut_in != 0 && --air.cut_in == 0) {
		air_cut();
		return;
	}
	if (starts) {
		air.longest = MAX(air.longest, sys_get_le16(&packet->bytes[BT_HCI_ACL_HDR_SIZE]));
		if (att[0] == 0x02 || att[0] == 0x03) { /* Exchange MTU, and its response */
			sys_put_le16(MIN(sys_get_le16(&att[1]), air.att_mtu), &att[1]);
		}
	}
	sys_put_le16(bt_acl_handle_pack(handle == central ? peripheral : central,
					starts ? BT_ACL_START : BT_ACL_CONT),
		     packet->bytes);

	struct net_buf *buf = bt_buf_get_rx(BT_BUF_ACL_IN, K_FOREVER);

	net_buf_add_mem(buf, packet->bytes, packet->len);
	deliver(buf);
	tell(BT_HCI_EVT_NUM_COMPLETED_PACKETS, sent, sizeof(sent));
}

static void report(uint8_t who, const uint8_t *data, uint8_t len)
{
	uint8_t heard[10 + 31 + 1] = {1, BT_GAP_ADV_TYPE_ADV_IND, BT_ADDR_LE_PUBLIC, who};

	heard[9] = len;
	memcpy(&heard[10], data, len);
	tell_le(BT_HCI_EVT_LE_ADVERTISING_REPORT, heard, 10 + len + 1);
}

static void advertise(void)
{
	/* Written out, so that this also holds the gateway to the documented format. */
	uint8_t mute[] = {22,   0x21, 0x41, 0xb6, 0x82, 0x7f, 0x0c, 0x5a, 0x3e, 0x9d, 0x1b, 0x4c,
			  0x01, 0x00, 0x75, 0x72, 0x74, 0x6e, 1,    0,    0,    0,    0};

	if (scanning && air.mute != 0) {
		sys_put_be32(air.mute, &mute[19]);
		report(MUTE, mute, sizeof(mute));
		if (air.mute_twin) {
			report(TWIN, mute, sizeof(mute));
		}
	}
	if (scanning && air.advertising && !air.out_of_range) {
		report(NODE, air.advertised, air.advertised_len);
	}
}

static void run(void *a, void *b, void *c)
{
	for (;;) {
		const k_timepoint_t due = sys_timepoint_calc(K_MSEC(ADVERTISING_MS));
		struct packet packet;

		while (k_msgq_get(&from_host, &packet, sys_timepoint_timeout(due)) == 0) {
			if (packet.is_command) {
				obey(sys_get_le16(packet.bytes),
				     &packet.bytes[BT_HCI_CMD_HDR_SIZE]);
			} else {
				relay(&packet);
			}
		}
		advertise();
	}
}

/* NOLINTNEXTLINE(misc-misplaced-const): in Zephyr's macro. */
K_THREAD_DEFINE(controller, 4096, run, NULL, NULL, NULL, K_PRIO_COOP(1), 0, 0);

/* Without cryptography of its own, the host asks its controller. */
int bt_rand(void *buf, size_t len)
{
	memset(buf, 0x55, len);
	return 0;
}

static int looped_send(const struct device *dev, struct net_buf *buf)
{
	const bool is_command = ntru_hci_take_is_command(buf);
	struct packet packet = {.is_command = is_command, .len = buf->len};

	zassert_true(buf->len <= sizeof(packet.bytes));
	memcpy(packet.bytes, buf->data, buf->len);
	net_buf_unref(buf);
	zassert_ok(k_msgq_put(&from_host, &packet, K_NO_WAIT));
	return 0;
}

static DEVICE_API(bt_hci, api) = {.open = ntru_hci_open, .send = looped_send};
static const struct bt_hci_driver_config config = BT_DT_HCI_DRIVER_CONFIG_GET(DT_NODELABEL(looped));
static struct bt_hci_driver_data driver;

DEVICE_DT_DEFINE(DT_NODELABEL(looped), NULL, NULL, &driver, &config, POST_KERNEL,
		 CONFIG_KERNEL_INIT_PRIORITY_DEVICE, &api);
