# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The cache. A recipe is a script in recipes/ that defines build() and calls
# cached(); running it prints the folder that holds its result.
set -eu -o pipefail
shopt -s nullglob inherit_errexit

# shellcheck source=tools/build-root/progress.sh
. /src/tools/build-root/progress.sh

# shellcheck disable=SC2034 # for the recipes
JOBS=$(nproc)
RECIPE=$(realpath "$0")

# need RECIPE [ARG]...
# A run of many guests sets ANSWERS to a folder, so that each recipe's inputs are hashed once.
need() {
	local answer=${ANSWERS:+$ANSWERS/$*} result

	if [ -s "$answer" ]; then
		result=$(<"$answer")
	else
		result=$("/src/tools/build-root/recipes/$1" "${@:2}") || return
		[ -z "$answer" ] || { echo "$result" >"$answer.$BASHPID" && mv "$answer"{".$BASHPID",}; }
	fi
	echo "$result"
}

# need_kernel ARCH FLAVOUR
need_kernel() {
	case $1-$2 in
	arm64-[0-9]*) need debian-kernel "$2" ;;
	*) need kernel "$@" ;;
	esac
}

# Paths in the checkout stand for their content; any other word for itself. The compilers
# and checkers of the build root are an input to everything.
fingerprint() {
	local input

	for input in "${BUILD_ROOT:?}" "$@"; do
		case $input in
		/src/*) find "$input" -type f -print0 | sort -z | xargs -0r sha256sum ;;
		*) echo "$input" ;;
		esac
	done | sha256sum | cut -c 1-16
}

build_in_work_folder() {
	rm -rf "$2"
	mkdir -p "$2" "/cache/work/$1"
	cd "/cache/work/$1"
	build "$2"
}

# cached NAME INPUT...
# Unless there is a result for these inputs, call "build RESULT_FOLDER" in NAME's
# work folder. That folder outlives the build, so the next one resumes from it.
cached() {
	local name=$1 out
	shift

	while out=/cache/out/$name-$(fingerprint "$RECIPE" "$@"); [ ! -d "$out" ]; do
		(
			flock -n 9 || { echo "  WAIT    $name" >&2; flock 9; }
			[ ! -d "$out" ] || exit 0
			with_progress "$name" "/cache/log/$name" \
				build_in_work_folder "$name" "/cache/out/$name.part"
			touch "/cache/out/$name.part"
			# An input that was edited meanwhile may be half in the result.
			[ "$out" != "/cache/out/$name-$(fingerprint "$RECIPE" "$@")" ] ||
				mv "/cache/out/$name.part" "$out"
			find /cache/out -maxdepth 1 -name "$name-????????????????" -mtime +30 \
				-exec rm -rf {} +
		) 9>"/cache/lock/$name"
	done
	touch "$out"
	echo "$out"
}

# Copy only what differs, so that make sees only real changes.
sync_files() {
	rsync --recursive --links --perms --checksum "$@"
}

# patched_tree PRISTINE [PATCH]...
# Make ./tree a copy of PRISTINE with just these patches, keeping what was built.
patched_tree() {
	local pristine=$1 stage patch
	shift

	if [ "$(cat tree.origin 2>/dev/null)" != "$pristine" ]; then
		rm -rf tree tree.*
		cp -al "$pristine" tree
		echo "$pristine" >tree.origin
	fi
	stage=$(mktemp -d)
	lsdiff --no-filename --strip=1 /dev/null "$@" >>tree.patched
	sort -u -o tree.patched tree.patched
	rsync --archive --ignore-missing-args --files-from=tree.patched "$pristine" "$stage"
	for patch; do
		patch -d "$stage" -p1 --batch --forward --no-backup-if-mismatch <"$patch"
	done
	sync_files "$stage/" tree
}

# use_arch arm64|arm|mips
use_arch() {
	export ARCH=$1 CROSS_COMPILE

	case $1 in
	arm64) CROSS_COMPILE=aarch64-linux-gnu- ;;
	arm) CROSS_COMPILE=arm-linux-gnueabihf- ;;
	mips) CROSS_COMPILE=mipsisa64r6el-linux-gnuabi64- ;;
	*) die "Unknown architecture '$1': use arm64, arm or mips" ;;
	esac
}

# debian_get SUITE ARCH APT_GET_ARG...
# apt-get on one suite of the build root's mirror, with its state in /tmp.
debian_get() {
	local mirror state

	mirror=$(awk '$1 == "deb" { print $(NF - 2); exit }' /etc/apt/sources.list)
	state=$(mktemp -d)
	mkdir "$state/partial"
	printf '%s\n' {deb,deb-src}" $mirror $1 main" >"$state.list"
	local apt=(apt-get -o "Dir::State::Lists=$state" -o "Dir::Cache=$state"
		-o "Dir::Etc::SourceList=$state.list" -o "APT::Architecture=$2"
		-o "APT::Architectures=$2" -o Acquire::Retries=3 -o APT::Sandbox::User=root
		-o "Acquire::Check-Valid-Until=${APT_CHECK_AGE:?}" -o "APT::Default-Release=$1")
	"${apt[@]}" --error-on=any update
	"${apt[@]}" "${@:3}"
}
