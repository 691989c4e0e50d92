# SPDX-License-Identifier: GPL-2.0
# The tables and targets of "make bench", from the lines of bench_board.sh:
# DRIVER UNIT LOAD FILTER OPERATION CALL READS WRITES MAILBOX INSTRUCTIONS

$1 == "posted" {
	posted[++nr_posted] = $0
	next
}

NF != 10 { next }

$5 == "command" {
	if (!($3 in is_board))
		boards[++nr_boards] = is_board[$3] = $3
	whole[$1, $3, $2] = $10
	if ($2 == "load")
		whole[$1, $3, "accesses"] = $7 + $8 + $9
	next
}

$2 == "crowd" {
	crowd[$1, $3] = $10
	next
}

{
	split($2, part, ":")
	unit = part[1] ($4 == "-" ? "" : "+filter")
	if (!(unit in slots))
		units[++nr_units] = unit
	slots[unit] = part[2]

	key = $1 SUBSEP unit SUBSEP $3 SUBSEP $5
	calls[key]++
	reads[key] += $7
	writes[key] += $8
	mailbox[key] += $9
	instructions[key] += $10
	call_accesses[key, $6] = $7 + $8
}

function number(value) {
	return sprintf(value == int(value) || value >= 20 ? "%.0f" : "%.1f", value)
}

function accesses_cell(key) {
	if (mailbox[key])
		return number(mailbox[key]) "m"
	return number(reads[key]) "+" number(writes[key])
}

function instructions_cell(key, operation) {
	if (operation == "unread")
		return sprintf("%.1f", instructions[key])
	if (operation ~ /^stat/)
		return sprintf("%.1fM", instructions[key] / 1e6)
	return sprintf("%.0f", instructions[key] > 0 ? instructions[key] / calls[key] : 0)
}

function rows_of(unit, kind,    text, l, d, o, key, row) {
	for (l = 1; l <= 3; l++) {
		for (d = 1; d <= 2; d++) {
			if (!((drivers[d], unit, loads[l], "open") in calls))
				continue
			row = sprintf("  %-4s %-8s", d == 1 ? loads[l] : "", drivers[d])
			for (o = 1; o <= nr_operations; o++) {
				key = drivers[d] SUBSEP unit SUBSEP loads[l] SUBSEP operations[o]
				row = row sprintf(" %" widths[o] "s", !(key in calls) ? "-" : \
					kind == "accesses" ? accesses_cell(key) : \
					instructions_cell(key, operations[o]))
			}
			text = text row "\n"
		}
	}
	return text
}

# Units with the same figures share their rows.
function table(title, kind,    u, o, rows, names, order, count) {
	printf "%s\n\n%15s", title, ""
	for (o = 1; o <= nr_operations; o++)
		printf " %" widths[o] "s", operations[o]
	print ""
	for (u = 1; u <= nr_units; u++) {
		rows = rows_of(units[u], kind)
		if (!(rows in names))
			order[++count] = rows
		names[rows] = names[rows] " " units[u]
	}
	for (u = 1; u <= count; u++)
		printf "%s\n%s", substr(names[order[u]], 2), order[u]
	print ""
}

function beside_posted(    p, field, names, o, key, row, shown) {
	split("open enable read disable unread", names, " ")
	for (p = 1; p <= nr_posted; p++) {
		split(posted[p], field, "\t")
		if (!(field[2] in slots))
			continue
		if (!shown++)
			printf "%s\n\n%15s %10s %10s %10s %10s %10s\n",
				"Accesses or calls: ours, emulated / posted, counted from its source", "",
				names[1], names[2], names[3], names[4], names[5]
		row = sprintf("%-10s %-4s", field[2], field[3])
		for (o = 1; o <= 5; o++) {
			key = "ours" SUBSEP field[2] SUBSEP field[3] SUBSEP names[o]
			row = row sprintf(" %10s",
				number(reads[key] + writes[key] + mailbox[key]) "/" field[o + 3])
		}
		print row
	}
	if (shown)
		print ""
}

function whole_boards(    b, d, key) {
	printf "Whole boards\n\n%-25s %13s %13s %11s %13s\n", "board:PMUs", "load accesses",
		"load instr.", "KiB a PMU", "list instr."
	for (b = 1; b <= nr_boards; b++) {
		split(boards[b], part, ":")
		for (d = 1; d <= 2; d++) {
			key = drivers[d] SUBSEP boards[b]
			if ((key, "load") in whole)
				printf "%-16s %-8s %13d %12.1fM %11.1f %12.1fM\n", boards[b],
					drivers[d], whole[key, "accesses"], whole[key, "load"] / 1e6,
					whole[key, "memory"] / part[2], whole[key, "list"] / 1e6
		}
	}
	for (d = 1; d <= 2; d++)
		if ((drivers[d], 10) in crowd)
			printf "\nA rotation of 10, 100 and 1000 events, %s: %d, %d and %d instructions",
				drivers[d], crowd[drivers[d], 10], crowd[drivers[d], 100],
				crowd[drivers[d], 1000]
	print "\n"
}

# One case of the target that the ratio OURS / THEIRS is at most LIMIT
function compare(target, limit, ours, theirs, where,    ratio) {
	if (!(target in cases))
		targets[++nr_targets] = target
	ratio = ours / (theirs ? theirs : 1)
	cases[target]++
	if (ours > limit * theirs)
		misses[target]++
	if (ratio >= worst[target]) {
		worst[target] = ratio
		worst_case[target] = where
	}
}

function compare_stat(target, limit, unit, load,    ours, theirs) {
	ours = "ours" SUBSEP unit SUBSEP load SUBSEP "stat"
	theirs = "upstream" SUBSEP unit SUBSEP load SUBSEP "stat"
	compare(target, limit, reads[ours] + writes[ours], reads[theirs] + writes[theirs], unit)
}

function compare_calls(unit, load, operation,    ours, theirs, i) {
	ours = "ours" SUBSEP unit SUBSEP load SUBSEP operation
	theirs = "upstream" SUBSEP unit SUBSEP load SUBSEP operation
	for (i = 0; (theirs, i) in call_accesses; i++)
		compare("Accesses of a system call: 1", 1, call_accesses[ours, i],
			call_accesses[theirs, i], unit " " load " " operation " " i + 1)
}

function interrupts_off(driver, unit,    key) {
	key = driver SUBSEP unit SUBSEP "3x" SUBSEP "rotate"
	return instructions[key] + 100 * (reads[key] + writes[key])
}

function compare_unit(unit,    l, o) {
	if (slots[unit] >= 8) {
		compare_stat("Accesses of a full PMU, 8 counters or more: 1/3", 1 / 3, unit, "full")
		compare_stat("Accesses of multiplexing, 8 or more: 1/4", 1 / 4, unit, "3x")
	} else {
		compare_stat("Accesses of a full PMU, 4 counters: 1/2", 1 / 2, unit, "full")
		compare_stat("Accesses of multiplexing, 4 counters: 1/2", 1 / 2, unit, "3x")
	}
	for (l = 1; l <= 3; l++)
		for (o = 1; o <= nr_operations; o++)
			if (operations[o] !~ /rotate|stat|unread/)
				compare_calls(unit, loads[l], operations[o])
	if (unit ~ /^l3c/)
		compare("Interrupts off in an L3C rotation: 1/2", 1 / 2,
			interrupts_off("ours", unit), interrupts_off("upstream", unit), unit)
}

function verdicts(    u, t, measures) {
	for (u = 1; u <= nr_units; u++)
		if (("upstream", units[u], "one", "open") in calls)
			compare_unit(units[u])
	if ("kunpeng920:480" in is_board)
		for (t = split("load memory list", measures, " "); t; t--)
			compare("Growth from 48 to 480 PMUs: 10", 10,
				whole["ours", "kunpeng920:480", measures[t]],
				whole["ours", "kunpeng920:48", measures[t]], measures[t])
	if (("ours", 10) in crowd)
		for (t = 100; t <= 1000; t *= 10)
			compare("Growth of a rotation, for 10x the events: 10", 10,
				crowd["ours", t], crowd["ours", t / 10], t " events")

	if (nr_targets)
		printf "%-48s %11s  %s\n", "Target: highest ratio allowed", "Cases met", "Worst ratio"
	for (t = 1; t <= nr_targets; t++)
		printf "%-48s %11s  %.2f (%s)\n", targets[t],
			cases[targets[t]] - misses[targets[t]] "/" cases[targets[t]],
			worst[targets[t]], worst_case[targets[t]]
}

END {
	split("ours upstream", drivers, " ")
	split("one full 3x", loads, " ")
	nr_operations = split("open enable read group rotate disable close stat stat-I unread",
			      operations, " ")
	split("5 9 5 5 8 9 5 12 12 7", widths, " ")

	print "Emulated figures; Documentation/dev-tools/uncore-pmu/bench.rst has the method.\n"
	table("Register reads+writes, or mailbox calls (m), for all events", "accesses")
	table("Guest instructions a call; under unread, timer wake-ups a second", "instructions")
	beside_posted()
	whole_boards()
	verdicts()
}
