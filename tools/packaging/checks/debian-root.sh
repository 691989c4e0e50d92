# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For checks that take a Debian release, 12 or 13, and work in a system of their own with that
# release's dpkg, DKMS and modprobe. It is of this machine's architecture.
. /src/tools/build-root/clone.sh

case $1 in
12) system=$(need dkms-root bookworm 12) || exit ;;
13) system=$(need dkms-root trixie 14) || exit ;;
*) die "Unknown Debian release '$1': use 12 or 13" ;;
esac
root=$scratch/root
cp -al "$system/root" "$root"

# What the guide of release 0.1.1 has users of Debian's kernel add to its command line
printf -v parameter_0_1_1 %s, hisi_{cpa,ddrc,hha,l3c,mn,noc,pa,sllc,uc}_pmu_module_init
parameter_0_1_1=initcall_blacklist=${parameter_0_1_1%,}

booted_with() {
	echo "root=/dev/sda2 ro $* quiet" >"$scratch/cmdline"
}

# debian COMMAND...: in a user namespace, where no module can be loaded
debian() {
	LD_LIBRARY_PATH=$(echo "$system"/sandbox/usr/lib/*-linux-gnu*) "$system/sandbox/usr/bin/bwrap" \
		--unshare-user --uid 0 --gid 0 --bind "$root" / --dev /dev --bind /proc /proc \
		--ro-bind "$scratch/cmdline" /proc/cmdline --ro-bind /src /src --bind /cache /cache \
		--chdir / --clearenv --setenv PATH /usr/local/bin:/usr/lib/ccache:/usr/bin:/usr/sbin \
		--setenv HOME /tmp --setenv CCACHE_DIR /cache/ccache \
		--setenv DEBIAN_FRONTEND noninteractive "$@"
}

# What modprobe would give hisi_uncore as skip=
skipped_units() {
	debian modprobe --showconfig | sed -n 's/^options hisi_uncore skip=//p'
}

booted_with ''
