# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The guest's part of the rivals check.
KSELFTEST=/tests/kselftest
# shellcheck source=tools/testing/selftests/drivers/perf/lib/checks.sh
. /tests/drivers/perf/lib/checks.sh

for folder in dev proc sys; do
	mount --bind /$folder /debian/$folder
done
ln -s /proc/self/fd/0 /dev/stdin

# Load what udev would for an L3C, which both drivers claim, and print the drivers there are.
drivers_after_boot() {
	drivers none
	chroot /debian /sbin/modprobe --quiet --use-blacklist acpi:HISI0213:
	grep -o -E '^hisi_uncore(_l3c_pmu)? ' /proc/modules | xargs
}

check "the fence carries over" chroot /debian /bin/carry-fences /etc/modprobe.d/fences.conf
check "our driver loads, and the rival does not" equal "$(drivers_after_boot)" hisi_uncore
check "it has no DDRC" equal "$(find /sys/bus/event_source/devices/ -name '*ddrc*')" ''
check "the other units count" equal "$(counts -e hisi_sccl1_l3c0/rd_cpipe/ -- \
	traffic hisi unit=hisi_sccl1_l3c0 event=0 count=1000)" 1000

echo 'blacklist hisi_uncore' >/debian/etc/modprobe.d/rescue.conf
check "with ours blacklisted, neither loads" equal "$(drivers_after_boot)" ''
rm /debian/etc/modprobe.d/rescue.conf

# As Secure Boot does without DKMS's key
expect_in_log 'Invalid ELF header'
echo broken | tee /debian/lib/modules/*/hisi_uncore.ko >/dev/null
check "if the kernel refuses ours, the rival loads" equal "$(drivers_after_boot)" hisi_uncore_l3c_pmu
finish
