/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What a node takes from its gateway: commands, the time and new images. The node asks, and the
 * gateway answers once. A request tells the node's state, so that either can safely come twice.
 */

#ifndef NTRU_SERVICE_CONTROL_H_
#define NTRU_SERVICE_CONTROL_H_

#include <ntru/command.h>
#include <ntru/queue.h>

#define NTRU_BOARD_NAME_MAX     64
#define NTRU_FIRMWARE_HASH_SIZE 8

/* What a node reports of the image that it runs. */
struct ntru_firmware {
	const char *board;
	uint8_t major;
	uint8_t minor;
	uint16_t revision;
	uint32_t build;
	uint8_t hash[NTRU_FIRMWARE_HASH_SIZE]; /* the start of MCUboot's, or zeros */
	uint32_t room;                         /* for a new image; 0 without a slot */
	bool is_on_trial;
};

typedef int (*ntru_image_read_fn)(void *user, uint32_t offset, uint8_t *data, size_t len);

/* Sets the version and the hash from an MCUboot image. Returns 0, -EBADMSG, or a read's error. */
int ntru_image_describe(ntru_image_read_fn read, void *user, struct ntru_firmware *firmware);

/* Every piece of an image starts at a multiple of this, which any write block divides. */
#define NTRU_IMAGE_ALIGNMENT 32

/* Where a new image goes. Offsets count from its first byte. */
struct ntru_image_slot {
	/*
	 * Erases each page that starts within the piece, writes the piece, and sets `*page` to the
	 * start of the last page that it touched. Pieces come in order, from the start of a page.
	 */
	int (*write)(void *user, uint32_t offset, const uint8_t *data, size_t len, uint32_t *page);
	ntru_image_read_fn read;
	/* Has the bootloader give the image a trial at the next reset. */
	int (*request_trial)(void *user, uint32_t size);
	/* If this returns, the reset must follow before the service is next called. */
	void (*reset)(void *user);
	/* Between two pieces, for a link whose air time is rationed. */
	uint32_t pause_ms;
};

/* Callbacks get the node's `user`. All but the first may be NULL. */
struct ntru_control_host {
	/* `firmware` starts at zero. */
	void (*describe)(void *user, struct ntru_firmware *firmware);
	/* As in struct ntru_node_config. */
	int (*set)(void *user, const struct ntru_value *values, size_t count);
	/* A command has changed `interval_s`. */
	void (*interval_changed)(void *user);
	const struct ntru_image_slot *slot;
};

struct ntru_clock {
	/* The gateway's steady clock and its wall clock, each less the node's own. */
	int64_t steady;
	int64_t wall;
	int64_t due;
	int64_t holds_until; /* old readings wait for the time no longer than this */
	uint32_t era;
	bool is_set;
	bool has_wall;
	bool is_withheld;
};

/* The last command: its token, its outcome, and the application's error. */
#define NTRU_COMMAND_RESULT_SIZE 6

struct ntru_download {
	int64_t due;
	uint32_t token;
	uint32_t size;
	uint32_t crc;
	uint32_t offset;
	uint32_t kept; /* where it would go on after a reset */
	uint8_t phase;
	bool is_flowing;
	bool is_second_try;
};

/* A part of struct ntru_node. Set the first two members; with no `host`, it asks for nothing. */
struct ntru_control {
	const struct ntru_control_host *host;
	bool takes_interval;

	uint32_t interval_s; /* 0 until a command has set it */
	uint8_t result[NTRU_COMMAND_RESULT_SIZE];
	uint8_t serial;
	uint8_t tries;
	bool has_cause; /* to ask, other than a time that has come */
	bool asks_time;
	bool has_reported;
	bool has_connected;
	struct ntru_clock clock;
	struct ntru_download transfer;
};

struct ntru_node;

void ntru_control_start(struct ntru_node *node);

/* A session has begun. */
void ntru_control_connected(struct ntru_node *node, bool is_resumed);

bool ntru_control_has_question(const struct ntru_node *node);

/* For struct ntru_session_node, with the node as `user`. */
int ntru_control_request(void *user, uint8_t *payload, size_t size);
int ntru_control_answer(void *user, const uint8_t *payload, size_t len);
void ntru_control_mail(void *user);
/* A command of bytes, whether it came in an answer or in a data record. */
int ntru_control_command(void *user, const uint8_t *command, size_t len);

/* The lesser of `wait_ms` and the time from the start of a poll to the next thing to ask. */
uint32_t ntru_control_wait_ms(const struct ntru_node *node, int64_t polled, uint32_t wait_ms);

/*
 * Gives a reading of an earlier boot its age, if that can be known. Returns false if the reading
 * should wait, because the time is being asked for.
 */
bool ntru_clock_date(struct ntru_node *node, struct ntru_reading *reading);

/* As ntru_node_time(). */
int ntru_clock_wall(const struct ntru_node *node, int64_t *unix_ms);

#endif /* NTRU_SERVICE_CONTROL_H_ */
