# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Turn ./series into commits, in a scratch repository that holds just the files of a
# kernel tree that the series touches. Both "make patches" and "make apply" start there.

series_linux=7.3
series_folder=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
series_checkout=$(realpath "$series_folder/../..")

# Whoever sends the series, if git knows
series_author() {
	local name email

	name=$(git config user.name 2>/dev/null) && email=$(git config user.email) ||
		name='Uncore PMU drivers' email=uncore-pmu@example.invalid
	echo "${AUTHOR:-$name <$email>}"
}

# Git, deaf to the user's settings
plain_git() {
	GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		git -c user.name=series -c user.email=series -c core.excludesFile=/dev/null "$@"
}

# Point releases of Linux edit lines near ours, so one line of context may differ at each end.
apply_patch() {
	plain_git apply -C2 "$@"
}

fits() {
	apply_patch --check "$@" 2>/dev/null
}

# Print ./series with a line for each patch, and its full path.
series_entries() {
	local pattern paths patch

	# shellcheck disable=SC2162 # a backslash continues a line
	while read pattern paths; do
		for patch in "$series_folder"/patches/$pattern; do
			printf '%s\t%s\n' "$patch" "$paths"
		done
	done < <(grep -v -E '^(#|$)' "$series_folder/series")
}

# matches TREE PATTERNS: the files of TREE that are in, or are, one of PATTERNS
matches() {
	# shellcheck disable=SC2086 # they are patterns
	(cd "$1" && for path in $2; do [ ! -e "$path" ] || find "$path" -type f; done)
}

# our_files PATHS, dropped_files TREE PATHS: what a line of ./series adds and deletes
our_files() {
	matches "$series_checkout" "$(sed -E 's/(^|\s)-\S+//g' <<<"$1")"
}

dropped_files() {
	matches "$1" "$(sed -E 's/(^|\s)[^-[:space:]]\S*//g; s/(^|\s)-/ /g' <<<"$2")"
}

# copy_files FROM TO <FILE_LIST
copy_files() {
	sort -u | (cd "$1" && xargs -r -d '\n' cp --parents --preserve=mode --remove-destination -t "$2")
}

# start_repository TREE: in the current folder
start_repository() {
	local version patch paths

	[[ -f $1/Kbuild && -f $1/MAINTAINERS && -d $1/drivers/perf ]] ||
		die "$1 is not a Linux source tree"
	version=$(sed -n -E 's/^(VERSION|PATCHLEVEL) = //p' "$1/Makefile" | paste -s -d .)
	[ "$version" = $series_linux ] ||
		die "$1 is Linux $version, and the series is for $series_linux: try 'make modules'"

	{
		echo MAINTAINERS
		while IFS=$'\t' read -r patch paths; do
			matches "$1" "$(sed -n 's|^+++ b/||p' "$patch"; our_files "$paths")"
			dropped_files "$1" "$paths"
		done < <(series_entries)
	} | copy_files "$1" "$PWD"
	plain_git init -q --template=
	# What editors and compilers leave among our files
	printf '%s\n' '.*' '!.'{gitignore,kunitconfig} '*~' '*.'{ko,mod,mod.c,o,order,orig,pyc,rej} |
		install -D /dev/stdin .git/info/exclude
	plain_git add --force .
	plain_git commit -q -m base
	plain_git tag base
}

# commit_entry TREE PATCH PATHS
commit_entry() {
	local subject file report

	subject=$(plain_git mailinfo .git/body .git/hunks <"$2" | sed -n 's/^Subject: //p')
	cp .git/MAINTAINERS .
	if [[ $2 == *.patch ]] && ! report=$(apply_patch "$2" 2>&1); then
		die "$1 was left alone, as '$subject' does not fit it:"$'\n'"$report"
	fi
	for file in $(our_files "$3"); do
		[ ! -e "$file" ] || cmp -s "$file" "$series_checkout/$file" ||
			die "$1 was left alone, as its $file is not ours: delete it to have ours"
	done
	our_files "$3" | copy_files "$series_checkout" "$PWD"
	dropped_files . "$3" | xargs -r rm

	cp MAINTAINERS .git
	LC_ALL=C awk -f "$series_folder/maintainers.awk" "$series_checkout/MAINTAINERS" \
		.git/MAINTAINERS >MAINTAINERS
	plain_git add --all
	printf '%s\n\n%s\n\nAssisted-by: LLM\n' "$subject" "$(<.git/body)" |
		plain_git commit -q --allow-empty --author="$(series_author)" -F -
}

commit_series() {
	local patch paths fix

	cp MAINTAINERS .git
	while IFS=$'\t' read -r patch paths; do
		# An early point release may lack a fix that the patch builds on.
		fix=$series_folder/early/${patch##*/}
		if [ -e "$fix" ] && ! fits "$patch" && fits "$fix"; then
			commit_entry "$1" "$fix" ''
			# Our version of a fix does not have the fault that its namesake mends.
			! fits --reverse "$patch" || continue
		fi
		commit_entry "$1" "$patch" "$paths"
	done < <(series_entries)
}

# export_series TREE SCRATCH FOLDER
export_series() {
	cd "$2" || return
	start_repository "$1"
	commit_series "$1"
	rm -f "$3"/[0-9][0-9][0-9][0-9]-*.patch
	plain_git format-patch -q --no-renames --no-signature --zero-commit -o "$3" base
	echo "Wrote $(plain_git rev-list --count base..) patches in $3"
}

# apply_series TREE SCRATCH
apply_series() {
	local patch paths file folder

	cd "$2" || return
	start_repository "$1"
	# Whatever the tree has already comes off, last first, so that all can go on in order.
	while IFS=$'\t' read -r patch paths; do
		apply_patch --reverse "$patch" 2>/dev/null || true
	done < <(series_entries | tac)
	commit_series "$1"

	plain_git diff --no-renames --output=.git/change base
	[ -s .git/change ] || { echo "$1 has the whole series already"; return; }
	for file in $(plain_git diff --no-renames --name-only base); do
		folder=$(dirname "$1/$file")
		until [ -d "$folder" ]; do folder=$(dirname "$folder"); done
		[ -w "$folder" ] || die "$1 was left alone, as $folder cannot be written"
	done
	trap '' INT TERM HUP
	# Inside another repository, git would pass over the files in silence.
	GIT_DIR=/none plain_git -C "$1" apply --whitespace=nowarn "$PWD/.git/change"
	echo "Applied the series to $1:$(plain_git diff --no-renames --shortstat base)"
}
