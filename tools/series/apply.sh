# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "make apply": bring a kernel tree to the state of the stage, wholly or not at all.

# apply_series TREE NAME...: in an empty folder
apply_series() {
	local file folder

	start_stage "$@"
	for_each_patch put_patch "${@:2}"
	add_maintainers
	plain_git add --all
	plain_git diff --cached --no-renames --output=.git/change
	[ -s .git/change ] || { echo "$1 has all the patches already"; return; }

	for file in $(plain_git diff --cached --no-renames --name-only); do
		folder=$1/$file
		until [ -d "$folder" ]; do folder=${folder%/*}; done
		[ -w "$folder" ] || die "$1 was left alone, as $folder cannot be written"
	done
	trap '' INT TERM HUP
	# Inside another repository, git would pass over the files in silence.
	GIT_DIR=/none plain_git -C "$1" apply --whitespace=nowarn "$PWD/.git/change"
	echo "Applied the series to $1:$(plain_git diff --cached --no-renames --shortstat)"
}
