# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How the scripts talk to the user.

die() {
	echo "$*" >&2
	exit 1
}

# with_progress TITLE LOG COMMAND...
# Run a long step with its output in LOG, and show the end of LOG if it fails.
with_progress() {
	local title=$1 log=$2 start=$SECONDS shown=0 job
	shift 2

	echo "  BUILD   $title" >&2
	# A job of its own keeps "set -e" in force, which "COMMAND || ..." would not.
	(trap - INT QUIT; "$@") </dev/null >"$log" 2>&1 &
	job=$!
	while kill -0 $job 2>/dev/null; do
		sleep 0.1
		((SECONDS - start >= shown + 30)) || continue
		shown=$((SECONDS - start))
		echo "          $title, $shown s: $(tail -n 1 "$log" | cut -c 1-60)" >&2
	done
	wait $job && return
	tail -n 40 "$log" >&2
	die "$title failed; the whole log is ${log/#\/cache/${UNCORE_CACHE:-/cache}}"
}

# check_board NAME
check_board() {
	local folder boards

	folder=$(dirname "${BASH_SOURCE[0]}")/../emulation/boards
	boards=$(basename -a -s .board "$folder"/*.board | xargs)
	[[ $1 != */* && -f $folder/$1.board ]] || die "Unknown BOARD '$1': set BOARD to one of: $boards"
}

# demo_of BOARD: its demo, as a path in the build root. A demo lists the boards that it is for.
demo_of() {
	local folder demo

	folder=$(dirname "${BASH_SOURCE[0]}")/../emulation/demos
	demo=$(grep -l -E "^# Boards:.* $1( |$)" "$folder"/*.sh) ||
		die "BOARD=$1 has no demo: try 'make run BOARD=$1'"
	echo "/src/tools/emulation/demos/${demo##*/}"
}
