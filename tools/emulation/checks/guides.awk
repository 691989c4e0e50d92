# SPDX-License-Identifier: GPL-2.0
# Find the commands in pages. Those for a guest become steps in scratch/boards/<board>, and the
# make targets of those for the host become lines of scratch/targets.
#
# A page says how to run its commands in comments, which are ".. X" or "<!-- X -->":
#
#   boards: BOARD...    The commands from here on run on these boards.
#   kernels: KERNEL     They need "plain", which has our perf, or "6.12", which has Debian's; or
#                       they work with "any", as at the start of each page.
#   traffic: ARGUMENTS  Give these to "traffic" before the next command, unless they are "none".
#                       That command must then print what the page shows, on the first board.

function write_file(steps, name, lines) {
	printf "cat >%s <<'END OF FILE'\n%sEND OF FILE\n", name, lines >steps
}

function write_step(board, is_compared,    steps) {
	steps = scratch "/boards/" board
	write_file(steps, "/step", command "\n")
	write_file(steps, "/step.shown", shown)
	write_file(steps, "/step.traffic", is_compared ? traffic : "")
	printf "step '%s'\n", place >steps
}

function end_step(    count, names, i) {
	if (command == "")
		return
	count = split(boards, names, /[ ,]+/)
	if (!count)
		print "not ok " place ": no \".. boards:\" line comes before it"
	if (kernels == "any" || kernels == kernel)
		for (i = 1; i <= count; i++)
			write_step(names[i], i == 1)
	command = traffic = ""
}

function comment_value(    text) {
	text = $0
	sub(/^[^:]*: */, "", text)
	sub(/ *-->$/, "", text)
	return text
}

function indent_of(line) {
	match(line, /^[ \t]*/)
	return RLENGTH
}

function note_targets(text,    count, words, i, in_make) {
	sub(/ #.*/, "", text)
	count = split(text, words, " ")
	for (i = 1; i <= count; i++)
		if (words[i] == "make")
			in_make = 1
		else if (words[i] ~ /^(&&|\|\|?|;)$/)
			in_make = 0
		else if (in_make && words[i] ~ /^[a-z][a-z-]*$/)
			print FILENAME ":" FNR, words[i] >(scratch "/targets")
}

FNR == 1 {
	end_step()
	markdown = FILENAME ~ /\.md$/
	boards = markdown ? "pi5-d0" : ""
	kernels = "any"
	traffic = ""
	fenced = 0
}

markdown && /^ *```/ {
	end_step()
	fenced = !fenced
	next
}

!markdown && NF && indent_of($0) < command_indent { end_step() }

/^ *(\.\.|<!--) (boards|kernels|traffic):/ {
	end_step()
	if ($2 ~ /^boards/)
		boards = comment_value()
	else if ($2 ~ /^traffic/)
		traffic = traffic comment_value() "\n"
	else if ((kernels = comment_value()) !~ /^(plain|6\.12|any)$/)
		print "not ok " FILENAME ":" FNR ": kernels must be plain, 6.12 or any"
	next
}

markdown ? !fenced : !/^[ \t]/ { next }

command ~ /\\$/ {
	command = command "\n" $0
	next
}

# perf starts some lines of its output with a # too, but further to the right.
/^[ \t]*[#$] [^ ]/ && (command == "" || indent_of($0) <= command_indent) {
	end_step()
	text = $0
	sub(/^[ \t]*. /, "", text)
	if ($1 == "$") {
		note_targets(text)
	} else {
		command = text
		command_indent = indent_of($0)
		place = FILENAME ":" FNR
		shown = ""
	}
	next
}

command != "" && NF { shown = shown $0 "\n" }

END { end_step() }
