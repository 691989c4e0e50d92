# SPDX-License-Identifier: (LGPL-2.1 OR BSD-2-Clause)
"""JSON for system PMUs whose drivers name their own events in sysfs."""
import argparse
import json
from typing import Dict, Iterable, Iterator, NamedTuple

Entry = Dict[str, str]


def descriptions(unit: str, events: Dict[str, str]) -> Iterator[Entry]:
    """Describe events by name. With no Compat, all else about them comes from sysfs."""
    for name, text in events.items():
        yield {"EventName": name, "BriefDescription": text, "Unit": unit}


class MetricSet(NamedTuple):
    """What some metrics share. They exist where compat matches a PMU's identifier."""
    unit: str
    compat: str
    groups: str

    def metric(self, name: str, formula: str, scale_unit: str, text: str) -> Entry:
        """One metric. Without a scale_unit, perf shows two decimals instead of one."""
        entry = {"MetricName": name, "MetricExpr": formula, "BriefDescription": text,
                 "MetricGroup": self.groups, "Compat": self.compat, "Unit": self.unit}
        return {**entry, "ScaleUnit": scale_unit} if scale_unit else entry


def main(entries: Iterable[Entry], groups: Dict[str, str]) -> None:
    """Print the file that the command line asks for."""
    parser = argparse.ArgumentParser(description="System PMU json generator")
    parser.add_argument("-metricgroups", action="store_true", help="Describe the metric groups")
    print(json.dumps(groups if parser.parse_args().metricgroups else list(entries), indent=2))
