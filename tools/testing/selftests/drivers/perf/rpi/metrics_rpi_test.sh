#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The Raspberry Pi's metrics and descriptions in perf. Every bus and device has its own rates.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu rpi

# Buses are in the hardware's order. A device is NAME:BUS:MASTER, or NAME:BUS for all of it.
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

# Each stream is 5% faster than the last. Master 5 is no device, on any chip.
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

runs_all_the_time() {
	shows "$@" && ! took_turns
}

multiplexes() {
	shows "$@" && took_turns
}

# A peak is not subtracted from that of the interval before.
keeps_snapshot() {
	perf stat -a -x ';' -I 100 -o /tmp/shown -e rpi_axi_pmu/system_l2_rmax/ -- sh -c \
		"traffic axi bus=$1 counter=rmax count=77; sleep 0.25" &&
		equal "$(cut -s -d ';' -f 2 /tmp/shown | xargs)" '77 77 77'
}

check "every metric that is listed is tested" lists_wanted axi_
check "every event is described" describes_events rpi_axi_pmu
check "an event is still listed as pmu/name/" \
	equal "$(perf list --raw-dump pmu | tr ' ' '\n' | grep '\<cpu_rtrans')" rpi_axi_pmu/cpu_rtrans/
check "a described peak is still a snapshot" \
	keeps_snapshot "$(echo "$buses" | xargs -n 1 | awk '/system_l2/ { print NR - 1 }')"
check "a bus's metrics share a watcher" runs_all_the_time 'axi_bus_system_l2_.*|axi_dev_cpu_.*' \
	-M axi_bus_system_l2,axi_dev_cpu,axi_dev_cpu_io sleep 1
check "a VPU bus, by interval" runs_all_the_time 'axi_bus_vpu_l2_in_.*' \
	-M axi_bus_vpu_l2_in -I 500 --interval-count 3
check "devices" multiplexes 'axi_dev_.*_beats' -M AxiDevices sleep 1
check "all metrics at once" multiplexes '.*' -M \
	"AxiBuses,AxiDevices,AxiWaits,AxiVpuBuses,AxiVpuWaits$(grep -q _bandwidth /tmp/wanted &&
		echo ,AxiBytes)" sleep 5
check "both monitors at once" runs_all_the_time 'axi_bus_(vpu_)?system_l2_.*' \
	-M axi_bus_system_l2,axi_bus_vpu_system_l2 sleep 1
case $BOARD in
pi5-*)
	traffic stop
	check "a described byte event keeps its scale" equal "$(counts -e rpi_axi_pmu/sdcard_rbytes/ \
		traffic axi bus="$(echo "$devices" | xargs -n 1 | awk -F : '/sdcard/ { print $2 }')" \
		master=48 counter=rtrans count=1000)" 16000
	;;
esac
finish
