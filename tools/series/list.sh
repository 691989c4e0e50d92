# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the scripts that source this read its variables
# Read ./series: which series there are, what each needs, and which patches it has.
shopt -s extglob nullglob

series_linux=7.3
series_folder=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

series_names=()
# By name: "5-core-and-rpi"; the names that it needs; a line "PATCH<tab>PATHS" for each patch
declare -A series_label series_needs series_entries

read_series_list() {
	local name first rest patch

	# shellcheck disable=SC2162 # a backslash continues a line
	while read first rest; do
		if [[ $first == \[*] ]]; then
			name=${first:1:-1}
			series_names+=("$name")
			series_label[$name]=${#series_names[@]}-$name
			series_needs[$name]=$rest
			continue
		fi
		for patch in "$series_folder"/patches/$first; do
			series_entries[$name]+=$patch$'\t'$rest$'\n'
		done
	done < <(grep -v -E '^(#|$)' "$series_folder/series")
}

# entries_of NAME...
entries_of() {
	local name

	for name; do
		printf %s "${series_entries[$name]}"
	done
}

# series_without NAMES: print the other series. NAMES has commas or spaces between its words.
series_without() {
	local names name need
	local -A left_out=()

	IFS=', ' read -ra names <<<"${1,,}"
	for name in "${names[@]#[1-9]-}"; do
		[[ " ${series_names[*]} " == *" $name "* ]] ||
			die "There is no series '$name': WITHOUT takes ${series_names[*]}"
		left_out[$name]=yes
	done
	for name in "${series_names[@]}"; do
		[ -z "${left_out[$name]:-}" ] || continue
		for need in ${series_needs[$name]}; do
			[ -z "${left_out[$need]:-}" ] ||
				die "The series $name needs $need: keep that, or add $name to WITHOUT"
		done
		echo "$name"
	done
}

read_series_list
