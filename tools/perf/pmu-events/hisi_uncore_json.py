#!/usr/bin/env python3
# SPDX-License-Identifier: (LGPL-2.1 OR BSD-2-Clause)
"""Descriptions and metrics for the HiSilicon uncore PMUs, in all their versions."""
from typing import Dict, Iterator

from sys_json import Entry, MetricSet, descriptions, main, shared_formula

# The VERSION register of v1, v2 and v3
COMPAT = "0x000000[034]0"

L3C, HHA, DDRC = "hisi_sccl,l3c", "hisi_sccl,hha", "hisi_sccl,ddrc"

ACCESSES = {"rd": "Reads", "wr": "Writes"}
LINK_WAYS = {"rx": "received", "tx": "sent"}
RING_WAYS = {"cw": "clockwise", "cc": "counter-clockwise"}
RING_PORTS = {"ingress": "onto the ring", "egress": "off the ring"}
DVM_KINDS = {"dvm": "DVM operation", "dvmsync": "DVM sync"}
DVM_SOURCES = {"snp": "snoops", "l3t_req": "requests from an L3T", "mn_req": "requests from an MN",
               "pa_req": "requests from a PA"}
CYCLES = {"cycles": "Cycles of the unit's clock"}

# A name means the same in each version that has it.
EVENTS: Dict[str, Dict[str, str]] = {
    L3C: {
        **CYCLES,
        **{f"{source}{access}{hit}_{pipe}pipe": f"{what}{whose}{outcome} in the {pipe}-pipe"
           for source, whose, pipe in (("", "", "c"), ("", "", "s"), ("io_", " by I/O", "s"))
           for access, what in ACCESSES.items()
           for hit, outcome in (("", ""), ("_hit", " that hit"))},
        "back_invalid": "Back-invalidations",
        "dat_access": "Data accesses",
        "l3c2ring": "Traffic from the L3 cache to the ring",
        "l3c_hit": "Accesses that hit the L3 cache",
        "l3c_ref": "Accesses to the L3 cache",
        "prefetch_drop": "Prefetches dropped",
        "retry_cpu": "Retries imposed on the CPUs",
        "retry_ring": "Retries imposed on the ring",
        "victim_num": "Victim lines",
    },
    HHA: {
        **CYCLES,
        **{f"{access}_ddr_{size}b": f"{what} of {size} bytes to memory"
           for access, what in ACCESSES.items() for size in (64, 128)},
        **{f"{directory}dir-{name}": f"{what} in the {directory.upper()} directory"
           for directory in "se" for name, what in
           (("lookup", "Look-ups"), ("hit", "Hits"), ("home-migrate", "Home migrations"))},
        "bi_num": "Back-invalidations",
        "hha_retry": "Retries",
        "mediated_num": "Mediated operations",
        "rx_ccix": "Operations received from CCIX",
        "rx_ops_num": "Operations received",
        "rx_outer": "Operations received from another socket",
        "rx_sccl": "Operations received from another die of this socket",
        "rx_snprsp_outer": "Snoop responses received from another socket",
        "rx_snprspdata": "Snoop responses received with data",
        "rx_wbi": "Full write-backs with invalidate received",
        "rx_wbip": "Partial write-backs with invalidate received",
        "rx_wtistash": "WTIStash operations received",
        "spill_num": "Spills",
        "spill_success": "Spills that succeeded",
        "tx_snp_ccix": "Snoops sent to CCIX",
        "tx_snp_num": "Snoops sent",
        "tx_snp_outer": "Snoops sent to another socket",
    },
    DDRC: {
        **CYCLES,
        "act_cmd": "Activate commands",
        "flux_rcmd": "Read commands",
        "flux_rd": "Data read, in units of 32 bytes",
        "flux_wcmd": "Write commands",
        "flux_wr": "Data written, in units of 32 bytes",
        "pre_cmd": "Precharge commands",
        "read_bytes": "Bytes read from memory",
        "rnk_chg": "Rank changes",
        "rw_chg": "Turnarounds between reading and writing",
        "write_bytes": "Bytes written to memory",
    },
    "hisi_sccl,sllc": {
        **CYCLES,
        **{f"{way}_{name}": f"{what} {done} on the link between dies"
           for way, done in LINK_WAYS.items()
           for name, what in (("req", "Requests"), ("data", "Data"))},
    },
    "hisi_sicl,pa": {
        "cycle": CYCLES["cycles"],
        **{f"{way}_{name}": f"{what} {done} on the link between sockets"
           for way, done in LINK_WAYS.items()
           for name, what in (("req", "Requests"), ("dat", "Data"), ("snp", "Snoops"))},
    },
    "hisi_sicl,h60pa": {
        f"{way}_flit": f"Flits {done} on the link between sockets"
        for way, done in LINK_WAYS.items()
    },
    "hisi_sicl,cpa": {
        "cpa_cycles": CYCLES["cycles"],
        **{f"cpa_p{port}_{access}_dat": f"{what} through port {port}"
           for port in (0, 1) for access, what in ACCESSES.items()},
    },
    "hisi_sccl,uc": {
        **CYCLES,
        **{f"{name}_time": f"Time in the {name.upper()}" for name in ("sq", "pq", "hbm")},
        **{f"iq_comp_time_{ring}": f"IQ completion time on the {ring}"
           for ring in ("cring", "uring")},
        **{f"{ring}_{way}dat_cnt": f"Data {done} on the {ring}"
           for ring in ("cring", "uring") for way, done in LINK_WAYS.items()},
        **{f"cpu_{name}": f"{name.upper()} requests from the CPUs"
           for name in ("rd64", "rs64", "mru")},
        **{f"{pipe}pipe_hit": f"Hits in the {pipe}-pipe" for pipe in "sh"},
        "cpu_rd": "Reads from the CPUs",
    },
    "hisi_scl,noc": {
        **CYCLES,
        **{f"{port}_flow_sum": f"Flow {where}" for port, where in RING_PORTS.items()},
        **{f"{port}_buf_full": f"Time with a full {port} buffer" for port in RING_PORTS},
        **{f"{way}_{port}_fail": f"Packets that failed to get {where}, {turning}"
           for way, turning in RING_WAYS.items() for port, where in RING_PORTS.items()},
        **{f"{way}_main_flow_sum": f"Flow along the ring, {turning}"
           for way, turning in RING_WAYS.items()},
    },
    "hisi_scl,mn": {
        **CYCLES,
        **{f"req_{name.lower()}_num": f"{name} requests" for name in
           ("EOBarrier", "ECBarrier", "DVMOp", "DVMSync", "Retry", "WriteNoSnp", "ReadNoSnp")},
        **{f"{source}_{kind}_{name}": f"{what} of {operation} {messages}"
           for source, messages in DVM_SOURCES.items() for kind, operation in DVM_KINDS.items()
           for name, what in (("num", "Number"), ("latency", "Total latency"))},
    },
    "hisi_scl,its": {
        **CYCLES,
        **{f"{kind}_{name}": f"{what} of {kind.upper()}s" for kind in ("lpi", "sgi", "ppi")
           for name, what in (("num", "Number"), ("time", "Total latency"))},
        **{f"sl3_{kind}_num": f"Number of {kind.upper()}s at SL3"
           for kind in ("lpi", "sgi", "ppi")},
        **{f"sl{stage}_ddr_{name}": f"{what} of memory reads at SL{stage}" for stage in range(3)
           for name, what in (("read", "Number"), ("time", "Total latency"))},
    },
}

GROUPS = {
    "HisiMemory": "DDR bandwidth",
    "HisiCache": "The L3 cache",
    "HisiLocality": "Where the operations that reach the home agents come from",
}


def metrics() -> Iterator[Entry]:
    """An event without a PMU is summed over all that have it. No other unit has these names."""
    for direction in ("read", "write"):
        name = f"hisi_ddr_{direction}_bandwidth"
        yield MetricSet(DDRC, COMPAT, "HisiMemory").metric(
            name, shared_formula(name), "1e-6MB/s", f"Memory {direction} bandwidth")

    # Compat cannot pick the version, as it matches the identifier of any unit.
    name = "hisi_l3_hit_rate"
    yield MetricSet(L3C, COMPAT, "HisiCache").metric(
        name, shared_formula(name), "100%", "Share of the L3 cache's accesses that hit")

    for name, origin in (("hisi_cross_die_share", "another die of the same socket"),
                         ("hisi_cross_socket_share", "another socket")):
        yield MetricSet(HHA, COMPAT, "HisiLocality").metric(
            name, shared_formula(name), "100%",
            f"Share of the home agents' operations that come from {origin}")


if __name__ == "__main__":
    main([*(entry for unit, events in EVENTS.items() for entry in descriptions(unit, events)),
          *metrics()], GROUPS)
