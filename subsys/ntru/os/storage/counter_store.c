/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A stored value is 8 bytes: the version, the counter in little-endian order, and the low three
 * bytes of the CRC-32 of those five. By default NVS checks its own bookkeeping but not the data.
 *
 * The settings take an entry whose bookkeeping has decayed for one that was never written, and give
 * an older value or none. So each counter has a twin, NAME/2, and the higher of the two counts. A
 * store succeeds only once both have the value, so either is enough.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/kernel.h>
#include <zephyr/settings/settings.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/sys/crc.h>

#ifdef CONFIG_SETTINGS_NVS
#include <settings/settings_nvs.h>
#endif

#include "os/storage/counter_store.h"
#include "os/storage/ecc.h"

#define VERSION    1
#define CHECK_AT   5
#define VALUE_SIZE 8

#define TWIN         "2"
#define NAME_MAX_LEN 24

struct lookup {
	uint32_t value;
	uint32_t lowest;
	bool is_sound[2];
	bool is_later;
	int err;
};

static uint32_t check(const uint8_t *stored)
{
	return crc32_ieee(stored, CHECK_AT) & BIT_MASK(24);
}

/* The settings subsystem drops what this returns, so the outcome goes in `user`. */
static int found(const char *rest, size_t len, settings_read_cb read, void *source, void *user)
{
	struct lookup *lookup = user;
	uint8_t stored[VALUE_SIZE] = {0};

	if (rest != NULL && strcmp(rest, TWIN) != 0) {
		return 0;
	}
	if (read(source, stored, sizeof(stored)) != (ssize_t)MIN(len, sizeof(stored))) {
		lookup->err = -EIO;
	} else if (len == sizeof(stored) ? sys_get_le24(&stored[CHECK_AT]) != check(stored)
					 : stored[0] <= VERSION) {
		lookup->err = -EBADMSG;
	} else if (stored[0] > VERSION) {
		lookup->is_later = true;
	} else {
		lookup->value = MAX(lookup->value, sys_get_le32(&stored[1]));
		lookup->lowest = MIN(lookup->lowest, sys_get_le32(&stored[1]));
		lookup->is_sound[rest != NULL] = true;
	}
	return 0;
}

/* The settings take an entry that they cannot read for a missing one, so ask NVS first. */
static bool store_works(void)
{
	if (ntru_counter_mount() != 0) {
		return false;
	}
#ifdef CONFIG_SETTINGS_NVS
	void *storage;
	uint16_t names;

	if (settings_storage_get(&storage) != 0) {
		return false;
	}

	const ssize_t len = nvs_read(storage, NVS_NAMECNT_ID, &names, sizeof(names));
	struct settings_nvs *settings = CONTAINER_OF(storage, struct settings_nvs, cf_nvs);

	/* A count of names that has decayed hides some, or makes the settings delete them all. */
	if (!IN_RANGE(settings->last_name_id, NVS_NAMECNT_ID,
		      NVS_NAMECNT_ID + NVS_NAME_ID_OFFSET - 1)) {
		settings->last_name_id = NVS_NAMECNT_ID;
	}
	while (settings->last_name_id + 1 < NVS_NAMECNT_ID + NVS_NAME_ID_OFFSET &&
	       nvs_read(storage, settings->last_name_id + 1, &names, sizeof(names)) > 0) {
		settings->last_name_id++;
	}
	return len >= 0 || len == -ENOENT;
#else
	return true;
#endif
}

static int look_up(const char *name, struct lookup *lookup)
{
	*lookup = (struct lookup){.lowest = UINT32_MAX};

	/* A torn word then reads as wrong bytes, which the settings' checks and ours catch. */
	const uint32_t begun = ntru_ecc_begin();
	const bool works = store_works() && settings_load_subtree_direct(name, found, lookup) == 0;

	(void)ntru_ecc_end(begun);
	if (!works) {
		return -EIO;
	}
	if (lookup->is_later) {
		return -ENOTSUP;
	}
	return lookup->is_sound[0] || lookup->is_sound[1] ? 0 : lookup->err;
}

int ntru_counter_load(const char *name, uint32_t *value)
{
	struct lookup lookup;

	if (k_is_user_context()) {
		return -EPERM;
	}

	const int err = look_up(name, &lookup);

	if (err == 0) {
		*value = lookup.value;
	}
	return err;
}

int ntru_counter_store(const char *name, uint32_t value)
{
	uint8_t stored[VALUE_SIZE] = {VERSION};
	char twin[NAME_MAX_LEN + sizeof("/" TWIN)];
	const size_t len = strlen(name);
	struct lookup kept;

	if (k_is_user_context()) {
		return -EPERM;
	}
	__ASSERT_NO_MSG(len <= NAME_MAX_LEN);
	memcpy(twin, name, len + 1);
	memcpy(twin + len, "/" TWIN, sizeof("/" TWIN));
	sys_put_le32(value, &stored[1]);
	sys_put_le24(check(stored), &stored[CHECK_AT]);

	const uint32_t begun = ntru_ecc_begin();
	const bool is_saved = store_works() &&
			      settings_save_one(name, stored, sizeof(stored)) == 0 &&
			      settings_save_one(twin, stored, sizeof(stored)) == 0;

	(void)ntru_ecc_end(begun);
	/* Worn flash can report success and keep something else. */
	if (!is_saved || look_up(name, &kept) != 0 || !kept.is_sound[0] || !kept.is_sound[1] ||
	    kept.lowest != value || kept.value != value) {
		return -EIO;
	}
	return 0;
}
