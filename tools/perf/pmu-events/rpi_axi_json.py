#!/usr/bin/env python3
# SPDX-License-Identifier: (LGPL-2.1 OR BSD-2-Clause)
"""Descriptions and metrics for the Raspberry Pi's AXI monitors."""
from typing import Dict, Iterator, Tuple

from sys_json import Entry, MetricSet, descriptions, main, shared_formula

PMU = "rpi_axi_pmu"

# Regular expressions for the PMU's identifier
PI1 = "bcm2835"
PI23 = "bcm283[67]"
PI123 = "bcm283[567]"
PI4 = "bcm2711"
PI5 = "bcm2712[cd]0"
PI5_C0 = "bcm2712c0"
PI1234 = f"{PI123}|{PI4}"
ANY_PI = f"{PI1234}|{PI5}"

# The stem of an event's name: the chips that have it, and whose traffic it is
Stems = Dict[str, Tuple[str, str]]

BUSES: Stems = {
    "argon": (f"{PI4}|{PI5}", "the HEVC decoder's shared port"),
    "arm": (PI5, "the Arm cores' bus"),
    "arm_l2": (PI4, "the Arm cores' L2-cached bus"),
    "arm_uc": (PI4, "the Arm cores' uncached bus"),
    "ccp2tx": (PI123, "the CCP2 transmitter's bus"),
    "cpu_l2": (PI123, "the Arm cores' L2-cached bus"),
    "cpu_uc": (PI123, "the Arm cores' uncached bus"),
    "display": (PI5, "the display"),
    "dma_l2": (PI1234, "the L2-cached DMA bus"),
    "dma_uc": (PI1234, "the uncached DMA bus"),
    "emmc2": (PI5, "the WiFi controller's bus"),
    "h264": (PI1234, "the H.264 codec's bus"),
    "hvdp": (PI5_C0, "the HVDP bus, which a Pi does not use"),
    "hvs": (PI1234, "the display's video scaler"),
    "isp": (PI123, "the image processor"),
    "jpeg": (PI1234, "the JPEG bus"),
    "mphi_rx": (PI123, "the host port's receive bus"),
    "mphi_tx": (PI123, "the host port's transmit bus"),
    "pcie_01": (PI5_C0, "the external PCIe bus"),
    "pcie_02": (PI5, "the PCIe bus of RP1"),
    "per": (PI5, "the peripheral bus"),
    "peripheral": (PI1234, "the peripheral bus"),
    "sd_dma": (PI5, "the SD card and DMA bus"),
    "system_l2": (ANY_PI, "the L2-cached system bus"),
    "system_uc": (PI123, "the uncached system bus"),
    "trans": (PI1234, "the transposer's bus"),
    "v3d": (f"{PI123}|{PI5}", "the V3D bus"),
    "vpu_uc": (f"{PI4}|{PI5}", "the VPU's uncached bus, at the System monitor"),
    "xpt": (PI5_C0, "the XPT bus, which a Pi does not use"),
}

VPU_BUSES: Stems = {
    **{f"vpu_vpu{core}_{kind[0]}_{path}": (ANY_PI, f"VPU core {core}'s {cached} {kind} bus")
       for core in (0, 1) for kind in ("data", "instruction")
       for path, cached in (("l2", "L2-cached"), ("uc", "uncached"))},
    "vpu_dma_l2": (ANY_PI, "the L2-cached DMA bus, at the VPU monitor"),
    "vpu_dma_uc": (ANY_PI, "the uncached DMA bus, at the VPU monitor"),
    "vpu_l2_in": (ANY_PI, "the input of the VPU's L2 cache"),
    "vpu_l2_out": (ANY_PI, "the output of the VPU's L2 cache"),
    "vpu_sdram": (PI123, "the SDRAM bus"),
    "vpu_system_l2": (ANY_PI, "the L2-cached system bus, at the VPU monitor"),
    "vpu_vpu_uc": (ANY_PI, "the VPU's uncached bus, at the VPU monitor"),
}

DEVICES: Stems = {
    "cpu": (ANY_PI, "the Arm cores' memory traffic"),
    "cpu_io": (ANY_PI, "the Arm cores' peripheral accesses"),
    "display": (PI1234, "the display"),
    "dma0": (ANY_PI, "DMA master 0"),
    "dma1": (f"{PI23}|{PI4}|{PI5_C0}", "DMA master 1"),
    "gpu": (f"{PI23}|{PI5}", "the GPU"),
    "hevc": (f"{PI4}|{PI5}", "the HEVC decoder"),
    "hvs": (PI5, "the display's video scaler"),
    "isp": (f"{PI4}|{PI5}", "the image processor"),
    "nvme": (PI5, "the external PCIe connector"),
    "rp1": (PI5, "the RP1 I/O controller"),
    "sdcard": (f"{PI4}|{PI5}", "the SD card"),
    "usb": (PI1, "the USB controller"),
    "wifi": (PI5, "the WiFi controller"),
    "writeback0": (PI5_C0, "display writeback 0"),
    "writeback1": (PI5_C0, "display writeback 1"),
}

# The width of only two buses has been measured. These are those buses and their devices.
BEAT_BYTES = 16
CHIPS_WITH_BYTES = {"arm_uc": PI4, "cpu": PI4,
                    "sd_dma": PI5, "sdcard": PI5, "dma0": PI5, "dma1": PI5_C0}

SUFFIXES = {
    "atrans": "Transactions (bursts), reads and writes together",
    "ratrans": "Read transactions (bursts)",
    "rtrans": "Read data beats",
    "wtrans": "Write data beats",
}
BYTE_SUFFIXES = {
    "rbytes": "Bytes read, taking every beat as full",
    "wbytes": "Bytes written, taking every beat as full",
}
BUS_SUFFIXES = {
    "atwait": "Cycles stalled in the address phase",
    "rwait": "Cycles stalled on read data",
    "wwait": "Cycles stalled on write data",
    "amax": "Longest address latency in cycles, a peak",
    "rmax": "Longest read latency in cycles, a peak",
    "wmax": "Longest write latency in cycles, a peak",
    "rpend": "Reads outstanding, a level",
}

WAITS = {"address": "transaction", "read": "read beat", "write": "write beat"}

GROUPS = {
    "AxiBuses": "Beats a second on each bus of the System monitor",
    "AxiDevices": "Beats a second of each device",
    "AxiWaits": "Stall cycles per transfer on each bus of the System monitor",
    "AxiBytes": "Bandwidth, where the width of a beat is known",
    "AxiVpuBuses": "Beats a second on each bus of the VPU monitor",
    "AxiVpuWaits": "Stall cycles per transfer on each bus of the VPU monitor",
}


def events() -> Iterator[Entry]:
    """One table for all chips: a stem that is a bus on one may be a device on another."""
    for stem, (_, subject) in {**DEVICES, **BUSES, **VPU_BUSES}.items():
        suffixes = dict(SUFFIXES)
        if stem in CHIPS_WITH_BYTES:
            suffixes.update(BYTE_SUFFIXES)
        if stem in BUSES or stem in VPU_BUSES:
            suffixes.update(BUS_SUFFIXES)
        yield from descriptions(PMU, {f"{stem}_{suffix}": f"{text}: {subject}"
                                      for suffix, text in suffixes.items()})


def formula(name: str, stem: str) -> str:
    """A shared formula, for one bus or device."""
    return shared_formula(f"axi_{name}", lambda suffix: f"{PMU}@{stem}_{suffix}@")


def rates(prefix: str, stems: Stems, group: str) -> Iterator[Entry]:
    """Beats a second, and bytes a second where known."""
    for stem, (chips, subject) in stems.items():
        name = f"{prefix}_{stem}"
        for direction, suffix in (("read", "rtrans"), ("write", "wtrans")):
            beats = formula(f"{direction}_beats", stem)
            yield MetricSet(PMU, chips, f"{group};{name}").metric(
                f"{name}_{direction}_beats", beats, "1beats/s",
                f"{SUFFIXES[suffix]} a second: {subject}")
            if stem in CHIPS_WITH_BYTES:
                yield MetricSet(PMU, CHIPS_WITH_BYTES[stem], f"AxiBytes;{name}").metric(
                    f"{name}_{direction}_bandwidth", f"{BEAT_BYTES} * {beats}",
                    "1e-6MB/s", f"Upper bound of the {direction} bandwidth: {subject}")


def waits(buses: Stems, group: str) -> Iterator[Entry]:
    """Devices have none, as a master filter is not known to apply to the wait counters."""
    for stem, (chips, subject) in buses.items():
        for phase, transfer in WAITS.items():
            yield MetricSet(PMU, chips, f"{group};axi_bus_{stem}").metric(
                f"axi_bus_{stem}_{phase}_wait", formula(f"{phase}_wait", stem), "",
                f"Stall cycles per {transfer}: {subject}")


if __name__ == "__main__":
    main([*events(),
          *rates("axi_dev", DEVICES, "AxiDevices"),
          *rates("axi_bus", BUSES, "AxiBuses"), *waits(BUSES, "AxiWaits"),
          *rates("axi_bus", VPU_BUSES, "AxiVpuBuses"), *waits(VPU_BUSES, "AxiVpuWaits")], GROUPS)
