# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Put patches on a stage: a scratch repository in the current folder, which holds just those
# files of a kernel tree that they touch. The tree itself is only read.

# shellcheck source=tools/series/list.sh
. "$(dirname "${BASH_SOURCE[0]}")/list.sh"

series_checkout=$(realpath "$series_folder/../..")

# The tree, its release as in 7.3.11, and the patches whose edits it has already
stage_tree='' stage_release=''
declare -A tree_has=()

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

# subject_of PATCH [FILE]: FILE gets the rest of its message.
subject_of() {
	plain_git mailinfo "${2:-/dev/null}" /dev/null <"$1" | sed -n 's/^Subject: //p'
}

# matches TREE PATTERNS: the files of TREE that are in, or are, one of PATTERNS
matches() (
	local path found=()

	cd "$1" || return
	for path in $2; do
		[ ! -e "$path" ] || found+=("$path")
	done
	((!${#found[@]})) || find "${found[@]}" -type f
)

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

check_tree() {
	[[ -f $1/Kbuild && -f $1/MAINTAINERS && -d $1/drivers/perf ]] ||
		die "$1 is not a Linux source tree"
	stage_release=$(awk '$1 ~ /^(VERSION|PATCHLEVEL|SUBLEVEL|EXTRAVERSION)$/ && $2 == "=" {
		printf "%s%s", $1 ~ /LEVEL/ ? "." : "", $3 }' "$1/Makefile")
	[[ $stage_release == "$series_linux".* ]] ||
		die "$1 is Linux $stage_release, and the series are for $series_linux: try 'make modules'"
}

# touched_files NAME...: those that the tree has
touched_files() {
	local paths edited

	paths=$(entries_of "$@" | cut -f 2-)
	edited=$(entries_of "$@" | cut -f 1 | xargs -r -d '\n' sed -n -E 's,^(--- a|\+\+\+ b)/,,p')
	matches "$stage_tree" "MAINTAINERS $edited $(our_files "$paths")"
	dropped_files "$stage_tree" "$paths"
}

# A patch may change the lines of an earlier one, so they come off last first, in the index.
note_what_the_tree_has() {
	local patch

	while read -r patch; do
		! apply_patch --cached --reverse "$patch" 2>/dev/null || tree_has[$patch]=yes
	done < <(entries_of "$@" | cut -f 1 | tac)
	plain_git reset -q
}

# start_stage TREE NAME...: the tag "base" is the tree as it is.
start_stage() {
	stage_tree=$1
	check_tree "$1"
	touched_files "${@:2}" | copy_files "$1" "$PWD"
	plain_git init -q --template=
	# What editors and compilers leave among our files
	printf '%s\n' '.*' '!.'{gitignore,kunitconfig} '*~' '*.'{ko,mod,mod.c,o,order,orig,pyc,rej} |
		install -D /dev/stdin .git/info/exclude
	plain_git add --force .
	plain_git commit -q -m base
	plain_git tag base
	note_what_the_tree_has "${@:2}"
}

# put_patch PATCH PATHS
put_patch() {
	local files file report

	if [[ $1 == *.patch && -z ${tree_has[$1]:-} ]] && ! report=$(apply_patch "$1" 2>&1); then
		die "$stage_tree was left alone, as '$(subject_of "$1")' does not fit it:"$'\n'"$report"
	fi
	[ -n "$2" ] || return 0

	files=$(our_files "$2")
	for file in $files; do
		[ ! -e "$file" ] || cmp -s "$file" "$series_checkout/$file" ||
			die "$stage_tree was left alone, as its $file is not ours: delete it to have ours"
	done
	printf %s "$files" | copy_files "$series_checkout" "$PWD"
	dropped_files . "$2" | xargs -r rm
}

# for_each_patch FUNCTION NAME...: call "FUNCTION PATCH PATHS", which must call put_patch.
for_each_patch() {
	local patch paths fix

	while IFS=$'\t' read -r patch paths; do
		# An early point release may lack a later one's fix, which the patch builds on.
		fix=$series_folder/early/${patch##*/}
		if [[ -e $fix && -z ${tree_has[$patch]:-} ]] && ! fits "$patch" && fits "$fix"; then
			"$1" "$fix" ''
			# Our version of that fix may not have the fault that the patch mends.
			! fits --reverse "$patch" || continue
		fi
		"$1" "$patch" "$paths"
	done < <(entries_of "${@:2}")
}

# Add our sections to MAINTAINERS, for the files that are on the stage by now. The file as it
# was without them is left in .git.
add_maintainers() {
	cp MAINTAINERS .git
	LC_ALL=C awk -f "$series_folder/maintainers.awk" "$series_checkout/MAINTAINERS" \
		.git/MAINTAINERS >MAINTAINERS
}
