#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The HiSilicon models themselves, with no driver: each rule bites, and each quirk shows.
. "$(dirname "$0")/../lib/checks.sh"
need_model hisi

drivers none
traffic hisi-reset

# The address of the board's Nth unit
place() {
	echo $((0xa0000000 + $1 * 0x80000))
}

# set_bits ADDRESS BITS
set_bits() {
	devmem "$1" 32 $(($(devmem "$1") | $2))
}

# complaints COUNT COMMAND...
complaints() {
	wanted=$1
	shift
	"$@" >/dev/null
	equal "$(traffic forgive)" "complaints=$wanted"
}

# holds ADDRESS BITS WANTED
holds() {
	equal $(($(devmem "$1" "$2"))) $(($3))
}

kunpeng_v2() {
	l3c=$(place 0) sllc=$(place 7) uc=$(place 8) cpa=$(place 11)

	check "VERSION reads" holds $((l3c + 0x1cf0)) 32 0x30
	check "a listed bit may change" complaints 0 set_bits $((l3c + 0x1c00)) 1
	check "an unlisted bit may not" complaints 1 devmem $((l3c + 0x1c00)) 32 1
	check "nor be set in a whole write" complaints 1 devmem $((sllc + 0x1c04)) 32 1
	check "an unlisted register" complaints 1 devmem $((l3c + 0x804))
	check "half a counter" complaints 1 devmem $((l3c + 0x1e00)) 32
	check "a write to VERSION" complaints 1 devmem $((l3c + 0x1cf0)) 32 0
	check "a read of the clear register" complaints 1 devmem $((l3c + 0x80c))
	check "a live change on a fresh L3C passes" complaints 0 devmem $((l3c + 0x1d00)) 32 1
	traffic hisi-poke unit=hisi_sccl1_l3c0 offset=0x408 value=0 mask=0x10000
	set_bits $((l3c + 0x408)) 0x10000
	check "a later one does not" complaints 1 devmem $((l3c + 0x1d00)) 32 2
	check "a CPA under power management" complaints 1 devmem $((cpa + 0x1c00))
	set_bits $((cpa + 0x534)) 0x200
	check "and without it" complaints 0 devmem $((cpa + 0x1c00))

	traffic hisi-poke unit=hisi_sccl3_uc0_0 offset=0x1e00 value=9
	devmem $((uc + 0x1e00)) 64 5
	check "a stopped UC loses a counter write" holds $((uc + 0x1e00)) 64 9
	set_bits $((uc + 0x1c00)) $((1 << 26))
	devmem $((uc + 0x1e00)) 64 5
	check "a running one takes it" holds $((uc + 0x1e00)) 64 5

	traffic hisi-reset dirty=1
	check "dirty registers" equal "$(traffic hisi-state unit=hisi_sccl3_hha0)" \
		'enabled=1 counters=0xff unmasked=0xff status=0xff filters=3 irqs=1 flushes=0 pm=0'
}

# mn_shows TEXT
mn_shows() {
	traffic hisi-state unit=hisi_scl0_mn0 | grep -q "$1"
}

kunpeng_v3() {
	noc=$(place 8) mn=$(place 9) poke='traffic hisi-poke unit=hisi_scl0_mn0'

	devmem $((noc + 0x1e80)) 64 5
	check "a NoC counter keeps a value" holds $((noc + 0x1e80)) 64 5
	devmem $((noc + 0x1e20)) 32 $(($(devmem $((noc + 0x1e20))) & ~0x700))
	check "until its channel is 0" holds $((noc + 0x1e80)) 64 0

	# Counter 0 is on a latency event, 10 short of a wrap, and masked.
	$poke offset=0x1d00 value=0x80
	$poke offset=0x1e00 value=$(((1 << 48) - 10))
	$poke offset=0x1c00 value=1 mask=1
	$poke offset=0x408 value=0x40 mask=0x40
	traffic hisi unit=hisi_scl0_mn0 event=0x80 count=110
	check "a counter wraps at its width" holds $((mn + 0x1e00)) 64 100
	check "a masked overflow is silent" mn_shows 'status=0x0 .* irqs=0'
	$poke offset=0x800 value=0 mask=1
	check "until it is unmasked" mn_shows 'status=0x1 .* irqs=1'

	$poke offset=0x408 value=0 mask=0x40
	traffic hisi-fault unit=hisi_scl0_mn0 flush=never
	set_bits $((mn + 0x400)) 1
	check "a latency is too high during a flush" holds $((mn + 0x1e00)) 64 103
	traffic hisi-fault unit=hisi_scl0_mn0 flush=normal
	check "and right after it" holds $((mn + 0x1e00)) 64 100
}

# Under MODEL=hisi-pmu.access-ns=1000000000
charged() {
	start=$(cut -d ' ' -f 1 /proc/uptime)
	for _ in 1 2 3; do
		devmem $(($(place 0) + 0x1cf0)) >/dev/null
	done
	check "three accesses take three seconds" \
		near "$(awk -v start="$start" '{ print $1 - start }' /proc/uptime)" 3 2
}

case ${1:-$BOARD} in
kunpeng-v2) kunpeng_v2 ;;
kunpeng-v3) kunpeng_v3 ;;
charged) charged ;;
esac
traffic hisi-reset
finish
