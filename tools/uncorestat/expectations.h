/* SPDX-License-Identifier: GPL-2.0 */
/* What should hold on any real board while it copies memory. */
#ifndef UNCORESTAT_EXPECTATIONS_H
#define UNCORESTAT_EXPECTATIONS_H

enum relation {
	MOVES,		/* The copy adds to @left, in keeping with its size. */
	AT_MOST,	/* No @right stands for 0. */
	EQUALS,
	WRAPS,		/* Over a wrap, @left counts the same whether or not it is read. */
};

/**
 * struct expectation - A relation between counts, each summed over the PMUs that it is for
 * @pmus: a glob for their names; nullptr ends the table
 * @identifiers: a glob for their identifiers
 * @left: events without their PMU, joined by '+'
 * @relation: how @left compares with @right
 * @right: like @left
 * @apart: the sides cannot be counted together, so each gets a copy of its own
 * @local: only for the PMUs that are associated with the copying CPU
 * @width: for WRAPS, the bits of the counter
 */
struct expectation {
	const char *pmus;
	const char *identifiers;
	const char *left;
	enum relation relation;
	const char *right;
	bool apart;
	bool local;
	int width;
};

extern const struct expectation expectations[];

#endif
