# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The start of the script that runs a board's share of the guides' commands.

prints_unshown() {
	grep -q "$1" /step.out && ! grep -q "$1" /step.shown
}

is_compared() {
	[ -s /step.traffic ] && [ -s /step.shown ]
}

start_traffic() {
	sed '/^none$/d; s/^/traffic /' /step.traffic | sh -e
}

# step_fault STATUS
step_fault() {
	if [ "$1" != 0 ]; then
		echo "it ended with status $1"
	elif is_compared; then
		awk -f /compare.awk /step.shown /step.out || echo "it does not print what the page shows"
	elif prints_unshown '<not supported>'; then
		echo "an event is not supported"
	elif prints_unshown '<not counted>'; then
		echo "an event was not counted, and the page does not show that"
	elif grep -q '^perf list' /step && ! grep -q -v -E '^(List of|Metric Groups|$)' /step.out; then
		echo "it lists nothing"
	fi
}

# step PLACE: run the command in /step under /step.traffic. /step.shown has the page's output.
step() {
	# In this shell, as a later command may use its variables or jobs
	# shellcheck source=/dev/null
	{ start_traffic && command . /step; } </dev/null >/step.out 2>&1
	step_fault=$(step_fault $?)
	if [ -s /step.traffic ]; then
		traffic cancel >/dev/null
		traffic stop
	fi

	if [ -z "$step_fault" ]; then
		echo "ok $1 on $BOARD$(is_compared && echo ', with its output')"
	else
		tail -n 40 /step /step.out | sed 's/^/# /'
		echo "not ok $1 on $BOARD: $step_fault"
	fi
}
