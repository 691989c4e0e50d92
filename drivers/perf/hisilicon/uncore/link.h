/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of config1 that the links between dies (SLLC) and sockets (PA) have in common */
#ifndef HISI_UNCORE_LINK_H
#define HISI_UNCORE_LINK_H

#include <linux/bits.h>

#define SRCID_CMD	GENMASK_ULL(32, 22)
#define SRCID_MSK	GENMASK_ULL(43, 33)
#define TRACETAG_EN	BIT_ULL(44)
#define SRCID_EN	BIT_ULL(45)
#define TGTID_EN	BIT_ULL(46)

#endif
