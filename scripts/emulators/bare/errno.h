/* SPDX-License-Identifier: Apache-2.0 */

/* This folder is all the C library that the core needs, for a compiler that brings none. */

#ifndef BENCH_BARE_ERRNO_H_
#define BENCH_BARE_ERRNO_H_

/* Zephyr's numbers. */
#define EIO      5
#define EINVAL   22
#define ENODATA  61
#define EBADMSG  77
#define ENOSYS   88
#define ENOBUFS  105
#define EMSGSIZE 122
#define ENOTSUP  134

#endif /* BENCH_BARE_ERRNO_H_ */
