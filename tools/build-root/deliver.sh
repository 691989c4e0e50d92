# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the make targets that deliver to a user's own kernel share. Settings come from the
# environment. Each target uses this machine's own tools, as a board's owner would, unless
# it says otherwise.
set -eu -o pipefail
shopt -s extglob nullglob inherit_errexit

script=$(realpath "$0")
checkout=$(realpath "${script%/*}/../..")
enter=$checkout/tools/build-root/enter
# shellcheck source=tools/build-root/progress.sh
. "$checkout/tools/build-root/progress.sh"

# Only bash expands the ~ in "make KDIR=~/linux".
absolute() {
	realpath -m -- "${1/#\~\//"$HOME/"}"
}

target=$1
# shellcheck disable=SC2034 # for the targets
kdir=${KDIR:+$(absolute "$KDIR")}
out=$(absolute "${OUT:-$checkout/out}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS MAKELEVEL

# in_build_root [NAME=VALUE]...: start over there, with these settings.
in_build_root() {
	mkdir -p "$out"
	"$enter" --bind "$out" /mnt/out env OUT=/mnt/out "$@" "${script#"$checkout"/}" "$target" |
		while IFS= read -r line; do echo "${line//\/mnt\/out/"$out"}"; done
}

# is_gcc_16 COMPILER: or a later one. As in make, a compiler can be several words.
is_gcc_16() {
	local version

	version=$(echo __GNUC__ | $1 -E -P - 2>/dev/null) && [[ $version == +([0-9]) && $version -ge 16 ]]
}
