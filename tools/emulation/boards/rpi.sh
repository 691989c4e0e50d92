# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # run reads these
# What the Raspberry Pi boards share.

# pi_board SOC SYSTEM_MONITOR_ADDRESS QEMU_ARG...
pi_board() {
	local tree

	tree=$(need rpi-tree "$BOARD" "${TREE:-mainline}")
	family=rpi append=console=ttyAMA0
	machine=("${@:3}" -dtb "$tree/tree.dtb" -device "rpi-axi,soc=$1,address=$2")
}

# pi_on_raspi MACHINE
pi_on_raspi() {
	port=0x50000000
	pi_board bcm2835 0x3f009800 -M "$1"
}

# pi_on_virt SOC SYSTEM_MONITOR_ADDRESS CPU
pi_on_virt() {
	arch=arm64 port=0x0b000000
	pi_board "$1" "$2" -M virt -cpu "$3" -smp 4 -m "${memory:-512M}"
}
