// SPDX-License-Identifier: GPL-2.0
/* The MIPS Coherence Manager 3: a row for each cluster, and their total. */

#include <string.h>

#include "family.h"
#include "util.h"

enum { HIT_RATE, REQUESTS, READ_BYTES, WRITE_BYTES };

static const struct column columns[] = {
	[HIT_RATE] = { "hit_rate", "L2 hits", "Share of the requests for memory that hit the L2",
		       "cm3_l2_hit_rate", SHARE },
	[REQUESTS] = { "requests_per_second", "requests/s", "Requests on the memory interface",
		       "cm3_mem_request_rate", EVENTS_PER_SECOND },
	[READ_BYTES] = { "read_bytes_per_second", "est. rd MB/s",
			 "Bytes read from memory, if each request is for a whole line",
			 "cm3_mem_read_bandwidth_estimate", BYTES_PER_SECOND },
	[WRITE_BYTES] = { "write_bytes_per_second", "est. wr MB/s",
			  "Bytes written to memory, if each request is for a whole line",
			  "cm3_mem_write_bandwidth_estimate", BYTES_PER_SECOND },
};

/* Each of these takes both of a cluster's counters, so the two take turns. */
static const unsigned int groups[] = {
	BIT(HIT_RATE),
	BIT(REQUESTS) | BIT(READ_BYTES) | BIT(WRITE_BYTES),
};

static void add_rows(struct table *table, struct dirent **pmus, int nr_pmus)
{
	struct row *total = table_add_row(table, false, "total");

	for (int i = 0; i < nr_pmus; i++) {
		const char *pmu = pmus[i]->d_name, *number = strrchr(pmu, '_') + 1;
		struct row *cluster = table_add_row(table, false, "cluster%d", atoi(number));

		for (size_t group = 0; group < ARRAY_SIZE(groups); group++) {
			struct source *source = table_add_source(table, pmu, groups[group]);

			source->rows[0] = total;
			source->rows[1] = cluster;
		}
	}
}

const struct family cm3_family = {
	.pmus = "mips_cm3_pmu_*",
	.columns = columns,
	.nr_columns = ARRAY_SIZE(columns),
	.add_rows = add_rows,
};
