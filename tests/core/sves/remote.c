/* SPDX-License-Identifier: Apache-2.0 */

/* Calls functions, and moves bytes, as test_aarch64.py asks on standard input. */

#include <stdint.h>
#include <stdio.h>

#include <dlfcn.h>

enum request {
	CALL,
	PUT,
	GET
};

typedef uint64_t function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

int main(void)
{
	static _Alignas(8) uint8_t memory[1 << 16];
	uint64_t result = (uintptr_t)memory;
	uint64_t words[9];

	while (fwrite(&result, sizeof(result), 1, stdout) == 1 && fflush(stdout) == 0 &&
	       fread(words, sizeof(words), 1, stdin) == 1) {
		void *at = (void *)(uintptr_t)words[1];

		if (words[0] == CALL) {
			function *called = (function *)dlsym(dlopen(NULL, RTLD_NOW), at);

			result = called(words[2], words[3], words[4], words[5], words[6], words[7],
					words[8]);
		} else if (words[0] == PUT) {
			result = fread(at, 1, words[2], stdin);
		} else {
			result = fwrite(at, 1, words[2], stdout);
		}
	}
	return 0;
}
