/* SPDX-License-Identifier: GPL-2.0 */
/* For tests that run under our HiSilicon driver, and again under the kernel's own. */
#ifndef LIB_HISI_PEER_H
#define LIB_HISI_PEER_H

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "kselftest_harness.h"
#include "hisi_kinds.h"

static inline void switch_driver(const char *name)
{
	if (shell(". /tests/drivers/perf/lib/hisi_peer.sh; use_driver %s", name))
		errx(1, "cannot load the driver '%s'", name);
}

FIXTURE(peer) {};

FIXTURE_VARIANT(peer)
{
	const char *driver;
	bool upstream;
};

FIXTURE_VARIANT_ADD(peer, upstream) { "upstream", true };
FIXTURE_VARIANT_ADD(peer, ours) { "ours", false };

FIXTURE_SETUP(peer)
{
	const char *loaded = file_text("/tmp/peer-driver");

	traffic("stop");
	if (loaded && !strcmp(loaded, variant->driver))
		return;
	switch_driver(variant->driver);
	shell("echo %s >/tmp/peer-driver", variant->driver);
}

FIXTURE_TEARDOWN(peer)
{
}

#endif
