/* SPDX-License-Identifier: Apache-2.0 */

/* Python can call each function that one of these headers itself declares. See bindings.py. */

#ifndef NTRU_NATIVE_API_H_
#define NTRU_NATIVE_API_H_

#include <ntru/link.h>
#include <ntru/ntru.h>
#include <ntru/provision.h>
#include <ntru/seal.h>
#include <ntru/senml.h>
#include <ntru/session.h>
#include <ntru/sets.h>

#include "service/gateway_batch.h"
#include "store/record.h"
#include "symmetric/aead.h"

#include "../gateway/c/host.h"
#include "../gateway/c/hub.h"
#include "../simulate/c/fleet.h"

#endif /* NTRU_NATIVE_API_H_ */
