# SPDX-License-Identifier: GPL-2.0
# Find the commands in pages. Those for a guest become steps in scratch/boards/<board>, and the
# make targets of those for the host become lines of scratch/targets.

function end_step(    count, names, i) {
	if (command == "")
		return
	count = split(boards, names, /[ ,]+/)
	if (!count)
		print "not ok " place ": no \".. boards:\" line comes before it"
	for (i = 1; i <= count; i++)
		printf "step '%s' %d <<'END OF STEP'\n%s\nEND OF STEP\n", place, shows_not_counted,
		       command >(scratch "/boards/" names[i])
	command = ""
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
	fenced = 0
}

markdown && /^ *```/ {
	end_step()
	fenced = !fenced
	next
}

!markdown && /^[^ \t]/ { end_step() }

/^ *(\.\.|<!--) boards:/ {
	end_step()
	boards = $0
	gsub(/^.*boards: *| *-->$/, "", boards)
}

markdown ? !fenced : !/^[ \t]/ { next }

command ~ /\\$/ {
	command = command "\n" $0
	next
}

/^[ \t]*[#$] [^ ]/ {
	end_step()
	text = $0
	sub(/^[ \t]*. /, "", text)
	if ($1 == "$") {
		note_targets(text)
	} else {
		command = text
		place = FILENAME ":" FNR
		shows_not_counted = 0
	}
	next
}

# The output that the page shows for the command
/<not counted>/ { shows_not_counted = 1 }

END { end_step() }
