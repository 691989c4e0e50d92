# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For checks that do as a user does, in a clone of their own.
. /src/tools/build-root/steps.sh

# In the cache, so that a kernel tree can be copied there by hard links
scratch=$(mktemp -d -p /cache/work) || exit
trap 'rm -rf "$scratch"' EXIT

# The files as they are now, committed or not, go into a repository for the clone.
git init -q --bare "$scratch/origin"
git --git-dir="$scratch/origin" --work-tree=/src add --all
git --git-dir="$scratch/origin" --work-tree=/src -c user.name=check -c user.email=check \
	commit -q -m files
git clone -q "file://$scratch/origin" "$scratch/a clone"
cd "$scratch/a clone" || exit

# says TEXT COMMAND...: it succeeds, and prints TEXT
says() {
	local output

	output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return
	tail -n 20 <<<"$output" | sed 's/^/# /'
	false
}

# fails COMMAND...
fails() {
	! "$@"
}

# in_guest COMMAND SETTING...
in_guest() {
	echo "$1" >"$scratch/job"
	/src/tools/emulation/run TESTS=yes SCRIPT="$scratch/job" "${@:2}" | sed 's/^/# /'
}
