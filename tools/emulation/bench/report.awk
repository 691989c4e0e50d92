# SPDX-License-Identifier: GPL-2.0
# The tables and targets of "make bench", from posted.tsv and the lines of bench_board.sh.
# A row is KERNEL, SUBJECT, JOB; a figure is of["ours" or "theirs", row, measure].

BEGIN {
	nr_measures = split("accesses calls wake-ups instr. KiB mean worst", measures)
	titles["plain"] = "Linux 7.3 with our patches, and our perf"
	titles["6.12"] = "Debian's Linux 6.12 and perf, unpatched"
}

/^#/ { next }

FILENAME ~ /posted/ {
	for (kernel in titles) {
		row = kernel SUBSEP $1 SUBSEP $2
		if ($3 != "-") {
			of["theirs", row, "accesses"] = $3
			of["theirs", row, "calls"] = $4
		}
		posted_error[row] = $5
	}
	next
}

{
	row = $1 SUBSEP $3 SUBSEP $4
	side = $2 == "ours" ? "ours" : "theirs"
	if (side == "ours")
		rows[++nr_rows] = row
	for (m = 1; m <= nr_measures && m + 4 <= NF; m++)
		of[side, row, measures[m]] = $(m + 4)
}

function has(side, row, measure) {
	return (side, row, measure) in of
}

function cell(side, row, measure,    value) {
	if (!has(side, row, measure))
		return "-"
	# Taking away the idle machine can leave a little less than nothing.
	value = of[side, row, measure] > 0 ? of[side, row, measure] : 0
	if (measure == "instr.")
		return value >= 1e6 ? sprintf("%.1fM", value / 1e6) : sprintf("%.0fk", value / 1e3)
	return sprintf(value == int(value) || value >= 20 ? "%.0f" : "%.1f", value)
}

function error_cell(side, row) {
	if (has(side, row, "mean"))
		return sprintf("%.2f/%.2f", of[side, row, "mean"], of[side, row, "worst"])
	return side == "theirs" && row in posted_error ? posted_error[row] : "-"
}

function half_row(accesses, calls, wake_ups, instructions, last) {
	return sprintf(" | %8s %5s %8s %7s %12s", accesses, calls, wake_ups, instructions, last)
}

function figures(side, row, of_boards) {
	return half_row(cell(side, row, "accesses"), cell(side, row, "calls"),
			cell(side, row, "wake-ups"), cell(side, row, "instr."),
			of_boards ? cell(side, row, "KiB") : error_cell(side, row))
}

function is_board_job(job) {
	return job ~ /^(load|list|perf-|uncorestat-)/
}

function table(kernel, of_boards,    r, key, heads, subject) {
	heads = half_row("accesses", "calls", "wake-ups", "instr.", of_boards ? "KiB" : "error, %")
	for (r = 1; r <= nr_rows; r++) {
		split(rows[r], key, SUBSEP)
		if (key[1] != kernel || is_board_job(key[3]) != of_boards)
			continue
		if (!subject)
			printf "%s: %s\n\n%21s | %-44s | existing driver\n%21s%s%s\n",
				of_boards ? "Whole boards" : "Jobs", titles[kernel], "", "ours", "",
				heads, heads
		if (key[2] != subject)
			print subject = key[2]
		printf "  %-19s%s%s\n", key[3], figures("ours", rows[r], of_boards),
			figures("theirs", rows[r], of_boards)
	}
	if (subject)
		print ""
}

# One case of the target that OURS / THEIRS is at most LIMIT
function compare(target, limit, ours, theirs, where,    ratio) {
	ratio = ours / theirs
	target = target ": " limit
	if (!cases[target]++)
		targets[++nr_targets] = target
	met[target] += sprintf("%.2f", ratio) + 0 <= limit
	if (cases[target] == 1 || ratio < best[target])
		best[target] = ratio
	if (ratio >= worst[target]) {
		worst[target] = ratio
		worst_case[target] = where
	}
}

function trips(side, row) {
	return of[side, row, "accesses"] + of[side, row, "calls"]
}

function compare_drivers(row, kernel, unit, job,    family, target, limit) {
	family = unit ~ /^pi/ ? "Pi" : unit ~ /^cm3/ ? "CM3" : "HiSilicon"
	if (job == "full" || job == "3x") {
		target = "accesses of several events"
		limit = 0.5
	} else if (job == "read" || job == "idle-read") {
		target = job == "read" ? "accesses of a steady read" : "accesses of an idle read"
		limit = 1
	}
	# The posted Pi driver makes no call for a read, which then shows an old count.
	if (target && has("theirs", row, "accesses") && trips("theirs", row) > 0)
		compare(family ", " target, limit, trips("ours", row), trips("theirs", row),
			unit " " job " " kernel)
}

function compare_sizes(kernel, job, measure) {
	compare("Growth from 48 to 480 PMUs", 10, of["ours", kernel, "kunpeng920-scaled", job, measure],
		of["ours", kernel, "kunpeng920", job, measure], job " " measure)
}

function compare_tools(board, job, measure, limit) {
	compare("uncorestat beside perf stat -M, " job " " measure, limit,
		of["ours", "plain", board, "uncorestat-" job, measure],
		of["ours", "plain", board, "perf-" job, measure], board)
}

function verdicts(    r, key, t) {
	for (r = 1; r <= nr_rows; r++) {
		split(rows[r], key, SUBSEP)
		compare_drivers(rows[r], key[1], key[2], key[3])
		if (key[3] == "perf-start" && key[2] != "kunpeng920-scaled") {
			compare_tools(key[2], "start", "instr.", key[2] ~ /^pi/ ? 0.5 : 0.1)
			compare_tools(key[2], "interval", "instr.", key[2] ~ /^pi/ ? 0.5 : 0.2)
			compare_tools(key[2], "start", "KiB", key[2] ~ /^pi/ ? 0.5 : 0.25)
		}
		if (key[2] == "kunpeng920-scaled" && key[3] !~ /^perf-/) {
			compare_sizes(key[1], key[3], "instr.")
			compare_sizes(key[1], key[3], "KiB")
		}
	}
	if (nr_targets)
		printf "%-56s %7s %6s %6s\n", "Target: highest ratio allowed", "met", "best", "worst"
	for (t = 1; t <= nr_targets; t++)
		printf "%-56s %7s %6.2f %6.2f  %s\n", targets[t], met[targets[t]] "/" cases[targets[t]],
			best[targets[t]], worst[targets[t]], worst_case[targets[t]]
}

END {
	print "Emulated figures; Documentation/dev-tools/uncore-pmu/bench.rst has the method."
	print "An error is the mean and the worst of all the counts that perf printed.\n"
	table("6.12", 0)
	table("plain", 0)
	table("6.12", 1)
	table("plain", 1)
	verdicts()
}
