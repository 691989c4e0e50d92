# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the checks share. Each runs in the build root, and prints TAP.
. /src/tools/build-root/recipe.sh

cd /src

# project_files FIND_TEST...
project_files() {
	find . \( -name .git -o -path ./out \) -prune -o -type f \( "$@" \) -printf '%P\n' | sort
}

# check_each TITLE FUNCTION INPUT... <FILE_LIST
# Call FUNCTION on each file, unless the same content has passed with the same inputs.
check_each() {
	local title=$1 checker=$2 passes files sum file report failed=0

	passes=/cache/checked/$checker-$(fingerprint "$(realpath "$0")" "${@:3}")
	mkdir -p "$passes"
	mapfile -t files
	((${#files[@]})) || die "not ok $title: no file to check"

	while read -r sum file; do
		[ ! -e "$passes/$sum-${file//\//-}" ] || continue
		if report=$("$checker" "$file" </dev/null 2>&1); then
			touch "$passes/$sum-${file//\//-}"
		else
			echo "# ${report//$'\n'/$'\n'# }"
			echo "not ok $title: $file"
			failed=1
		fi
	done < <(sha256sum "${files[@]}")
	((failed)) || echo "ok $title: ${#files[@]} files"
}

# check_recipe TITLE RECIPE [ARG]...
check_recipe() {
	if need "${@:2}" >/dev/null; then
		echo "ok $1"
	else
		echo "not ok $1"
	fi
}
