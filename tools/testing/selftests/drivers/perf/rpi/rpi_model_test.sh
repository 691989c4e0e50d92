#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With no driver: the model reads back as boards do, and complains where it should.
. "$(dirname "$0")/../lib/checks.sh"
need_model rpi

case $BOARD in
pi2 | pi3) base=0x3f009800 vpu=0x3fe08000 at_reset=0 stores=0xf0001f1f after_7=3 ;;
pi4) base=0xfe009800 vpu=0xfee00000 at_reset=0 stores=0xf0001fff after_7=3 ;;
pi5-c0) base=0x107c012800 vpu=0x107ee00000 at_reset=0 stores=0xf0003fff after_7=5 ;;
pi5-d0) base=0x107c012800 vpu=0x107ee00000 at_reset=0x07e00000 stores=0xf7fdffff after_7=5 ;;
esac

# put OFFSET VALUE...
put() {
	offset=$1
	shift
	for value; do
		devmem $((base + offset)) 32 "$value"
	done
}

# reads NAME OFFSET WANTED
reads() {
	check "$1" equal $(($(devmem $((base + $2))))) $(($3))
}

# complains NAME COMMAND...
complains() {
	name=$1
	shift
	"$@" >/dev/null
	check "$name draws a complaint" equal "$(traffic forgive)" complaints=1
}

reads "CTRL at reset" 0x40 "$at_reset"
put 0x40 0xffffffff
reads "the bits that CTRL stores" 0x40 "$stores"
put 0 7
reads "GEN_CTRL after 7" 0 "$after_7"

put 0 1
put 0x40 0x80000000 0x40000001
traffic axi bus=1 count=9
case $BOARD in
pi5-*) reads "nothing counts without WATCH_EN" 0x44 0 ;;
*) reads "EN alone counts" 0x44 9; reads "no READ_ATRANS" 0x6c 0x41584950 ;;
esac

put 0 5
traffic axi bus=1 counter=rtrans count=$(((1 << 32) + 12))
reads "RTRANS wraps" 0x5c 12
traffic axi bus=1 counter=rwait count=$(((1 << 28) + 3))
case $BOARD in
pi2 | pi3) reads "RTWAIT has 32 bits" 0x60 0x10000003 ;;
*) reads "RTWAIT has 28 bits" 0x60 3 ;;
esac

put 0x80 0x80000000 0x60000101
traffic axi bus=1 master=2 count=8
case $BOARD in
pi5-d0) reads "a filter without a mask matches all" 0x84 8 ;;
*) reads "a filter leaves other masters out" 0x84 0 ;;
esac

put 0x40 0x80000000 0x40000003
traffic axi bus=3 count=100 hz=2 frames=3
reads "the first frame comes at once" 0x44 100
sleep 0.7
reads "a frame is one burst" 0x44 200
sleep 2
reads "the frames end" 0x44 300

traffic axi-reset monitor=1
traffic later ms=100 axi-reset
check "a later command can be cancelled" equal "$(traffic cancel)" cancelled=1
traffic later ms=500 axi-reset
sleep 0.3
reads "the System monitor has not been reset yet" 0x44 300
sleep 0.3
reads "a reset clears the counters" 0x44 0
reads "a reset clears CTRL" 0x40 "$at_reset"
reads "a reset clears GEN_CTRL" 0 0

check "no complaint so far" equal "$(traffic forgive)" complaints=0
complains "another bus without a reset" put 0x40 0x80000000 0x40000001 0x40000002
complains "a bus past the table" put 0x40 0x80000000 0x40000010
complains "LATHALT" put 0x40 0x80000000 0x50000001
complains "a write to a counter" put 0x44 0
complains "a later command that fails" sh -c 'traffic later ms=1 axi bus=99 count=1; sleep 0.1'
complains "a byte access" devmem "$base" 8
complains "the VPU monitor by MMIO" devmem "$vpu"
finish
