# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The start of the script that runs a board's share of the guides' commands.

step_fault() {
	if [ "$1" != 0 ]; then
		echo "it ended with status $1"
	elif grep -q '<not supported>' /step.out; then
		echo "an event is not supported"
	elif [ "$2" = 0 ] && grep -q '<not counted>' /step.out; then
		echo "an event was not counted, and the page does not show that"
	elif grep -q '^perf list' /step && ! grep -q -v -E '^(List of|Metric Groups|$)' /step.out; then
		echo "it lists nothing"
	fi
}

# step PLACE PAGE_SHOWS_NOT_COUNTED <COMMAND
step() {
	cat >/step
	# In this shell, as a later command may use its variables or jobs
	# shellcheck source=/dev/null
	command . /step </dev/null >/step.out 2>&1
	step_fault=$(step_fault $? "$2")
	if [ -z "$step_fault" ]; then
		echo "ok $1 on $BOARD"
	else
		tail -n 20 /step /step.out | sed 's/^/# /'
		echo "not ok $1 on $BOARD: $step_fault"
	fi
}
