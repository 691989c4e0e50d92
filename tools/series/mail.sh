# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # stage.sh has the variables
# "make patches": commit each patch on the stage, and write each series as mails.

# Whoever sends the series, if git knows
series_author() {
	local name email

	name=$(git config user.name 2>/dev/null) && email=$(git config user.email) ||
		name='Uncore PMU drivers' email=uncore-pmu@example.invalid
	echo "${AUTHOR:-$name <$email>}"
}

# commit_patch PATCH PATHS
commit_patch() {
	local subject

	subject=$(subject_of "$1" .git/body)
	[ ! -e .git/MAINTAINERS ] || cp .git/MAINTAINERS .
	put_patch "$1" "$2"
	add_maintainers
	plain_git add --all
	if plain_git diff --cached --quiet; then
		echo "Passed over, as the tree has it: $subject"
		return
	fi
	printf '%s\n\n%s\n\nAssisted-by: LLM\n' "$subject" "$(<.git/body)" | plain_git commit -q -F -
}

# cover_letter NAME: its first line is the subject.
cover_letter() {
	local need

	cat "$series_folder/covers/$1"
	echo
	if [ -z "${series_needs[$1]}" ]; then
		echo "The series applies to Linux $stage_release, and needs no other series."
	else
		printf 'The series applies to Linux %s, on top of these:\n\n' "$stage_release"
		for need in ${series_needs[$1]}; do
			sed 's/^/  /; q' "$series_folder/covers/$need"
		done
	fi
	echo
	cat "$series_folder/covers/footer"
}

# mail_series NAME FOLDER: a folder of mails to send, and its patches in one file for git am
mail_series() {
	local start mails=$2/${series_label[$1]}

	start=$(plain_git rev-parse HEAD)
	for_each_patch commit_patch "$1"
	[ "$(plain_git rev-parse HEAD)" != "$start" ] || return 0

	plain_git branch "$1"
	plain_git -c "branch.$1.description=$(cover_letter "$1")" format-patch -q --no-renames \
		--no-signature --zero-commit --cover-letter --cover-from-description=subject \
		-o "$mails" "$start..$1"
	cat "$mails"/!(0000-*) >"$mails.patch"
}

# export_series TREE FOLDER AUTHOR NAME...: in an empty folder
export_series() {
	local name mailboxes

	# A cover letter is from the committer. git drops the ">" of the address.
	export GIT_{AUTHOR,COMMITTER}_NAME="${3% <*}" GIT_{AUTHOR,COMMITTER}_EMAIL="${3##*<}"
	start_stage "$1" "${@:4}"
	for name in "${@:4}"; do
		mail_series "$name" .git/mails
	done
	mailboxes=(.git/mails/*.patch)
	((${#mailboxes[@]})) || die "$1 has all the patches already: set KDIR to a tree without them"

	# git am would take those of an earlier run too.
	rm -rf "$2"/{[0-9],[0-9][0-9][0-9][0-9]}-*.patch "${series_label[@]/#/"$2"/}"
	mkdir -p "$2"
	mv .git/mails/* "$2"
	echo "Wrote $(plain_git rev-list --count base..) patches, as ${#mailboxes[@]} series, in $2"
}
