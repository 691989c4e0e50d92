# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The guest's part of the dkms check.
KSELFTEST=/tests/kselftest
# shellcheck source=tools/testing/selftests/drivers/perf/lib/checks.sh
. /tests/drivers/perf/lib/checks.sh

for folder in dev proc sys; do
	mount --bind /$folder /debian/$folder
done
cp -r /tests /debian
cp /bin/traffic /debian/bin

debian() {
	chroot /debian sh -c "$1"
}

# As the kernel's own package does when it is installed
debian depmod

check "it installs" debian 'dpkg --install /*.deb >/log 2>&1 || { tail -n 30 /log; false; }'
check "the user hears of the built-in rival" grep -q initcall_blacklist= /debian/log
check "DKMS has built it" debian 'dkms status | grep -q "^uncore-pmu/.*: installed"'
check "the rivals are blacklisted" debian 'modprobe -c | grep -q "blacklist raspberrypi_axi"'
check "an L3C's alias finds our module" equal "$(debian 'modprobe -R acpi:HISI0213:')" hisi_uncore
check "that module loads" debian 'modprobe acpi:HISI0213:'
# shellcheck disable=SC2016 # for the other shell
check "the Pi's loads by its alias" debian 'modprobe "$(cat /sys/bus/platform/devices/*axiperf/modalias)"'
check "Debian's perf counts" debian common_installed_test.sh

check "it is removed" debian 'dpkg --remove uncore-pmu-dkms >/log 2>&1'
check "the rivals may load again" debian '! modprobe -c | grep "blacklist raspberrypi_axi"'
check "no module is left" equal "$(find /debian/usr/lib/modules/ -name '*.ko*')" ''
finish
