# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034 # the tests read what a load has set
# Steady traffic that differs for every unit, cluster, bus and device, for perf's metrics and
# for uncorestat.

# Buses are in the hardware's order. A device is NAME:BUS:MASTER, or NAME:BUS for all of it.
name_rpi_buses() {
	vpu='vpu1_d_l2 vpu0_d_l2 vpu1_i_l2 vpu0_i_l2 system_l2 dma_l2 vpu1_d_uc vpu0_d_uc vpu1_i_uc
		vpu0_i_uc vpu_uc l2_out dma_uc l2_in'
	case $BOARD in
	pi2 | pi3)
		vpu="$vpu sdram"
		buses='dma_l2 trans jpeg system_uc dma_uc system_l2 ccp2tx mphi_rx mphi_tx hvs h264 isp v3d
			peripheral cpu_uc cpu_l2'
		devices='cpu_io:13:30 display:9:10'
		if grep -q -a brcm,bcm2835 /sys/firmware/devicetree/base/compatible; then
			devices="$devices cpu:15:30 dma0:0:16 usb:5:24"
		else
			devices="$devices cpu:14:30 dma0:4:16 dma1:4:17 gpu:3:25"
		fi
		;;
	pi4)
		buses='dma_l2 trans jpeg vpu_uc dma_uc system_l2 hvs argon h264 peripheral arm_uc arm_l2'
		devices='cpu:10:30 cpu_io:9:30 display:6:0 dma0:4:16 dma1:4:17 hevc:7:8 isp:7:11 sdcard:7:31'
		;;
	pi5-c0)
		buses='vpu_uc display v3d arm xpt pcie_02 pcie_01 argon emmc2 sd_dma hvdp per system_l2'
		devices='cpu:3 cpu_io:11:11 dma0:9:12 dma1:9:13 gpu:2 hevc:7:42 hvs:1:32 isp:7:44 nvme:6:19
			rp1:5:20 sdcard:9:48 wifi:8:39 writeback0:1:34 writeback1:1:35'
		;;
	pi5-d0)
		buses='vpu_uc display v3d arm pcie_02 argon emmc2 sd_dma per system_l2'
		devices='cpu:3 cpu_io:8:11 dma0:7:12 gpu:2 hevc:5:42 hvs:1:32 isp:5:44 nvme:5:19 rp1:4:20
			sdcard:7:48 wifi:6:39'
		;;
	esac
}

# load_rpi: also lists "METRIC VALUE" in /tmp/wanted.
# Each stream is 5% faster than the last. Master 5 is no device, on any chip.
load_rpi() {
	name_rpi_buses
	echo "$buses; $vpu; $devices" | xargs | awk -F ';' '
	function inject(monitor, bus, master, counter, times,    amount) {
		amount = int(times * (rate *= 1.05))
		printf "traffic axi monitor=%d bus=%d master=%d counter=%s rate=%d\n",
		       monitor, bus, master, counter, amount
		total[monitor, bus, counter] += amount
		return amount
	}
	function want(name, value) { printf "%s %f\n", name, value >"/tmp/wanted" }
	function want_rates(name, bus_name, reads, writes) {
		want(name "_read_beats", reads); want(name "_write_beats", writes)
		if (bus_name != "sd_dma" && bus_name != "arm_uc") return
		want(name "_read_bandwidth", reads * 16e-6); want(name "_write_bandwidth", writes * 16e-6)
	}
	function load_bus(monitor, bus, stem,    name, reads, writes, bursts) {
		name = "axi_bus_" stem; rate = 1e6 * 1.05 ^ (bus + 16 * monitor)
		inject(monitor, bus, 5, "rtrans", 3); reads = total[monitor, bus, "rtrans"]
		inject(monitor, bus, 5, "wtrans", 2); writes = total[monitor, bus, "wtrans"]
		bursts = inject(monitor, bus, 5, "atrans", 1)
		want_rates(name, stem, reads, writes)
		want(name "_address_wait", inject(monitor, bus, 5, "atwait", 6 + bus) / bursts)
		want(name "_read_wait", inject(monitor, bus, 5, "rwait", 15 + bus) / reads)
		want(name "_write_wait", inject(monitor, bus, 5, "wwait", 22 + bus) / writes)
	}
	{
		nr_buses = split($1, buses, " "); nr_vpu = split($2, vpu, " ")
		rate = 7e5
		for (i = split($3, devices, " "); i; i--) {
			if (split(devices[i], part, ":") == 2) { whole[part[1]] = part[2]; continue }
			reads = inject(0, part[2], part[3], "rtrans", 1)
			writes = inject(0, part[2], part[3], "wtrans", 1)
			want_rates("axi_dev_" part[1], buses[part[2] + 1], reads, writes)
		}
		for (i = 0; i < nr_buses; i++) load_bus(0, i, buses[i + 1])
		for (i = 0; i < nr_vpu; i++) load_bus(1, i, "vpu_" vpu[i + 1])
		for (name in whole)
			want_rates("axi_dev_" name, "", total[0, whole[name], "rtrans"],
				   total[0, whole[name], "wtrans"])
	}' >/tmp/streams
	sh -e /tmp/streams || exit
}

# cm3_stream CLUSTER MILLIONS_A_SECOND ATTRIBUTE...
cm3_stream() {
	target="cluster=$1 rate=${2}000000"
	shift 2
	# shellcheck disable=SC2086 # two words
	traffic cm3 $target "$@" || exit
}

# load_cm3 CLUSTER K. The bus runs at 600 MHz, a third of the CM's clock.
load_cm3() {
	cm3_stream "$1" $((20 * $2)) event=1 l2=1
	cm3_stream "$1" 10 event=1 l2=0
	cm3_stream "$1" 7 event=1 target=1
	cm3_stream "$1" $((3 * $2)) event=3 direction=0
	cm3_stream "$1" $((2 * $2)) event=3 direction=1
	for channel in 0 1 2 3 4; do
		moved=$(((60 + 6 * channel) * $2)) stalled=$(((42 + 3 * channel) * $2))
		cm3_stream "$1" $moved event=7 channel=$channel valid=1 ready=1
		cm3_stream "$1" $stalled event=7 channel=$channel valid=1 ready=0
		cm3_stream "$1" 50 event=7 channel=$channel valid=0 ready=0
		cm3_stream "$1" $((550 - moved - stalled)) event=7 channel=$channel valid=0 ready=1
	done
}

# hisi_stream CODE MILLIONS_A_SECOND [MEANING]: for $unit. It is noted in /tmp/streams.
hisi_stream() {
	traffic hisi unit="$unit" event="$1" rate="${2}000000" || exit
	echo "unit=$unit rate=${2}000000 #${3:-}" >>/tmp/streams
}

load_hisi_unit() {
	case $model in
	ddrc-v1) hisi_stream 1 $((3 * k)) read; hisi_stream 0 $((2 * k)) write ;;
	ddrc-*) hisi_stream 0x84 $((3 * k)) read; hisi_stream 0x83 $((2 * k)) write ;;
	hha-*)
		hisi_stream 0 $((5 * k + 4)) operation
		hisi_stream 2 $((2 * k)) die; hisi_stream 1 "$k" socket
		;;
	l3c-v1)
		hisi_stream 0 $((4 * k + 2)) access; hisi_stream 1 $((2 * k + 1)) access
		hisi_stream 2 $((3 * k)) hit; hisi_stream 3 "$k" hit
		hisi_stream 0x20 90; hisi_stream 0x22 1
		;;
	l3c-v2) hisi_stream 0xb8 $((6 * k + 3)) access; hisi_stream 0x48 $((4 * k)) hit ;;
	l3c-v3)
		hisi_stream 0x18 $((4 * k + 2)) access; hisi_stream 0x1a $((2 * k + 1)) access
		hisi_stream 0x19 $((3 * k)) hit; hisi_stream 0x1b "$k" hit
		hisi_stream 0xbc 90
		;;
	esac
}

# Unit k of a kind gets k times the traffic of the first, but for a constant part.
load_hisi() {
	ddrc=0 ddrc_sum=0 hha=0 hha_sum=0 l3c=0 l3c_sum=0 index=0
	: >/tmp/streams
	while read -r unit model _ <<-UNIT && [ -n "$unit" ]; do
	$(traffic hisi-unit index=$index)
	UNIT
		index=$((index + 1))
		case $model in
		ddrc-*) k=$((ddrc += 1)) ddrc_sum=$((ddrc_sum + k)) last_ddrc=$unit ;;
		hha-*) k=$((hha += 1)) hha_sum=$((hha_sum + k)) ;;
		l3c-*) k=$((l3c += 1)) l3c_sum=$((l3c_sum + k)) ;;
		esac
		load_hisi_unit
	done
}
