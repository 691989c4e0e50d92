#!/usr/bin/env python3
# SPDX-License-Identifier: (LGPL-2.1 OR BSD-2-Clause)
"""Descriptions and metrics for the MIPS Coherence Manager 3."""
from typing import Iterator

from sys_json import Entry, MetricSet, descriptions, main, shared_formula

PMU = "mips_cm3_pmu"
COMPAT = "cm3-[0-9a-f]+"

# The memory bus's channels, in the order of their numbers
CHANNELS = {"ar": "read address", "aw": "write address", "w": "write data", "r": "read data",
            "b": "write response"}
# Which cycles event 0x7 counts, as masks of VALID and READY
TRANSFER, STALL, ANY_CYCLE = 0xa, 0x6, 0xf

EVENTS = {
    "cycles": "Cycles of the Coherence Manager's clock",
    "cm_requests": "Requests that the Coherence Manager put in order",
    "cm_requests_mem": "Requests aimed at memory",
    "cm_requests_regbus": "Requests aimed at the register bus (GCR, GIC, CPC)",
    "cm_requests_legacy_read": "Non-coherent reads, code fetches among them",
    "cm_requests_legacy_write": "Non-coherent writes",
    "cm_requests_coh_writeback": "Coherent write-backs",
    "cm_requests_l2_hit": "Requests aimed at memory whose line was valid in the L2",
    "cm_requests_l2_miss": "Requests aimed at memory whose line was not in the L2",
    "iocu_requests": "Requests arriving at one I/O coherence unit, by default unit 0",
    "iocu0_requests": "Requests arriving at I/O coherence unit 0",
    "mem_requests": "Requests sent out on the memory interface",
    "mem_reads": "Read requests sent out on the memory interface",
    "mem_writes": "Write requests sent out on the memory interface",
    "mem_axi": "Cycles of one channel of the memory bus, by default read address transfers",
    **{f"mem_axi_{name}{suffix}": f"{what} on the memory bus's {channel} channel"
       for name, channel in CHANNELS.items()
       for suffix, what in (("", "Transfers"), ("_stall", "Cycles stalled"))},
    "pdtrace_dropped": "Messages that the Coherence Manager's PDTrace dropped",
    "pdtrace_overflow_cycles": "Cycles that the Coherence Manager's PDTrace spent overflowed",
}

GROUPS = {
    "Cm3Cache": "The shared L2 cache",
    "Cm3Memory": "Requests to memory, and the bandwidth that they suggest",
    "Cm3Axi": "How busy, and how stalled, each channel of the memory bus is",
}


def event(terms: str) -> str:
    """The event in a formula, summed over the clusters."""
    return f"{PMU}@{terms}@".replace("=", r"\=").replace(",", r"\,")


def bus_cycles(channel: int, which: int) -> str:
    """Cycles of one channel of the memory bus."""
    return event(f"event=0x7,qual={channel << 4 | which:#x}")


def metrics() -> Iterator[Entry]:
    """None has more than two events, so that a ratio's parts are counted at the same time."""
    for name, group, unit, text in (
            ("cm3_l2_hit_rate", "Cm3Cache", "100%",
             "Share of the requests aimed at memory that hit the L2"),
            ("cm3_mem_request_rate", "Cm3Memory", "1requests/s",
             "Requests a second on the memory interface"),
            *((f"cm3_mem_{direction}_bandwidth_estimate", "Cm3Memory", "1e-6MB/s",
               f"Memory {direction} bandwidth, if each request moves a 64-byte line")
              for direction in ("read", "write"))):
        yield MetricSet(PMU, COMPAT, group).metric(name, shared_formula(name, event), unit, text)

    # The bus need not run at the CM's clock, so the divisor is the channel's own cycle count.
    for number, (name, channel) in enumerate(CHANNELS.items()):
        for suffix, which, text in (("utilization", TRANSFER, "completes a transfer"),
                                    ("stall_rate", STALL, "offers a transfer that is not taken")):
            yield MetricSet(PMU, COMPAT, "Cm3Axi").metric(
                f"cm3_axi_{name}_{suffix}",
                f"{bus_cycles(number, which)} / {bus_cycles(number, ANY_CYCLE)}", "100%",
                f"Share of cycles in which the memory bus's {channel} channel {text}")


if __name__ == "__main__":
    main([*descriptions(PMU, EVENTS), *metrics()], GROUPS)
