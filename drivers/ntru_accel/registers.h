/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The register map, by byte offset. docs/internals/accelerator.md tells how an operation uses it.
 *
 * Reset zeroes all but MAGIC and ID. The answer is SLVERR, and nothing changes, for any other
 * offset, a write to a read-only register, and a write of less than a whole word.
 */

#ifndef NTRU_ACCEL_REGISTERS_H_
#define NTRU_ACCEL_REGISTERS_H_

#include <zephyr/sys/util.h>

/* Read-only. */
#define ACCEL_MAGIC 0x00
#define MAGIC_VALUE 0x4e545255U /* "NTRU" */

/* Read-only. Refuse an unknown version, and ignore an unknown feature: it only adds to this map. */
#define ACCEL_ID      0x04
#define ID_VERSION    GENMASK(31, 28)
#define ID_FEATURES   GENMASK(27, 24) /* From bit 24: the engine, the hash and the binary unit. */
#define ID_LANES      GENMASK(23, 12)
#define ID_MAX_N      GENMASK(11, 0)
#define KNOWN_VERSION 1

/* Reads as 0. ABORT ends any operation, clears DONE and ERROR, wipes, and overrides other bits. */
#define ACCEL_CONTROL      0x08
#define CONTROL_START      BIT(0) /* With the options below. */
#define CONTROL_ABORT      BIT(1)
#define CONTROL_STREAM_IN  BIT(2) /* From s_axis, not DATA. */
#define CONTROL_STREAM_OUT BIT(3) /* To m_axis, not DATA. */
#define CONTROL_LIFT       BIT(4) /* Only in a product: a * (1 + 3b), or f * e, in the same time. */
#define CONTROL_OPERATION  GENMASK(7, 5)   /* 0 for a product, or a command of the engine. */
#define CONTROL_SET        GENMASK(15, 8)  /* For a command: ntru_set_info::id. */
#define CONTROL_LENGTH     GENMASK(23, 16) /* Of the message to encrypt, and otherwise 0. */

/*
 * The engine's commands, which do not use N and the weights. h and F are packed as in a key blob,
 * without its 5-byte header. Each field is bytes, the first in the low byte of a word, and starts
 * on a new word. Spare bytes are ignored on the way in, and zero on the way out. The engine moves a
 * byte a cycle, so an access to DATA may wait a few cycles for the word before it.
 */
enum accel_command {
	/* Takes h, the salt and the message, and gives the ciphertext. */
	COMMAND_ENCRYPT = 1,
	/* Takes the ciphertext, and gives the message with zeros up to the set's longest. */
	COMMAND_DECRYPT,
	/* These take h, and then F as positions or, except in product form, as trits. */
	COMMAND_LOAD_INDICES,
	COMMAND_LOAD_TRITS,
};

/*
 * BUSY lasts from START until the result is taken and the wipe is over, and through any other wipe.
 * DONE says that the result can be read; START, an error or writing 1 clears it. Writing 1 to ERROR
 * clears it and its cause, and until then START does nothing.
 *
 * An error ends the operation and wipes, and only the first one's cause is kept. The access itself
 * is answered OKAY, and a read gives 0.
 */
#define ACCEL_STATUS 0x0c
#define STATUS_BUSY  BIT(0)
#define STATUS_DONE  BIT(1)
#define STATUS_ERROR BIT(2)

/*
 * N or a weight is out of range, there are more than N positions in all, or a reserved bit of
 * CONTROL is set. It may show at the write, at START or as the positions arrive. For the engine: an
 * unknown command or set, a set past N_MAX, a message too long, or no key of that set is held.
 */
#define STATUS_BAD_VALUE BIT(8)

/* A position is N or more. */
#define STATUS_BAD_POSITION BIT(9)

/* START while BUSY, N or a weight written in mid-operation, or DATA accessed out of turn. */
#define STATUS_BAD_ORDER BIT(10)

/* Takes STATUS_DONE and STATUS_ERROR. */
#define ACCEL_IRQ_ENABLE 0x10

/* Read-only: of the last operation, from its last input to DONE. */
#define ACCEL_CYCLES 0x14

/*
 * Read-only, with the engine. Take the output either way: after a failed check it is all zeros.
 *
 * In encryption a failure means that this salt will not do, or that h has a fill bit set. In
 * decryption nothing says which check failed. In a load, F is not one that key generation writes or
 * a fill bit is set, and no key is held. Whether h belongs to F is for ntru_private_key_import().
 */
#define ACCEL_RESULT  0x18
#define RESULT_OK     BIT(8)        /* Every check passed. */
#define RESULT_LENGTH GENMASK(7, 0) /* Of a decrypted message. */

/* With the engine: the set of the key that it holds, or 0. Any write aborts, and wipes the key. */
#define ACCEL_KEY 0x1c

/* From ACCEL_MIN_N to N_MAX. It and the weights keep their values between operations. */
#define ACCEL_N     0x20
#define ACCEL_MIN_N 8

/*
 * How many coefficients of b1, b2 or b3 are +1; as many are -1. The first is at least 1. The others
 * are both 0, unless b is in product form.
 */
#define ACCEL_WEIGHT(part) (0x24 + 4 * (part))

/*
 * The units of ntru_accel_plus, which CONTROL, STATUS and KEY do not concern. Any write to one of
 * these wipes it, and a command then begins a turn: words in, and words out, at UNIT_DATA behind
 * it. A word out of order ends the turn, and reads as 0. A read of the unit itself waits for the
 * wipe, and gives UNIT_DONE if the last turn was whole, or else 0. An access takes at most 70
 * cycles.
 *
 * The hash unit takes a state of 8 words and a block of 16, and gives the next state.
 *
 * The binary unit's command is W, from 1 to 64. It takes W words of each factor, as a[0], b[0],
 * a[1] and so on, and gives the 2W of a * b in GF(2)[x]. Coefficient i is bit i % 32 of word i
 * / 32.
 */
#define ACCEL_HASH   0x40
#define HASH_SHA256  1
#define ACCEL_BINARY 0x48
#define UNIT_DATA    4
#define UNIT_DONE    0x444f4e45U /* "DONE" */

/* Each address up to 0x1ffc is the next word, so LDM, STM and an incrementing DMA work. */
#define ACCEL_DATA 0x1000

#endif /* NTRU_ACCEL_REGISTERS_H_ */
