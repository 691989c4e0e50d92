# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # run reads what a board sets

# cm3_board COMPATIBLE interrupt|polled CLUSTERS CLUSTERS_WITH_CPUS
cm3_board() {
	local interrupt

	case ${TREE:-$2} in
	interrupt) interrupt='interrupt-parent = <&gic>; interrupts = <0 42 4>;' ;;
	polled) interrupt='' ;;
	*) die "Unknown TREE '$TREE' for $BOARD: use interrupt or polled" ;;
	esac
	echo "/ { coherency-manager { compatible = \"$1\"; $interrupt }; };" |
		cat /src/tools/emulation/boards/boston.dts - | dtc -o board.dtb

	arch=mips family=cm3
	port=0x17000000
	# lpj spares each cluster the calibration of its delay loop.
	append='console=ttyS0 lpj=2000000'
	machine=(-M boston -cpu I6500 -m 1G -smp "sockets=$4,cores=2,threads=2"
		-device "cm3,clusters=$3" -dtb board.dtb)
}
