# SPDX-License-Identifier: (LGPL-2.1 OR BSD-2-Clause)
"""JSON for system PMUs whose drivers name their own events in sysfs."""
import argparse
import json
from pathlib import Path
from typing import Callable, Dict, Iterable, Iterator, List, NamedTuple

Entry = Dict[str, str]


class Formula(NamedTuple):
    """A line of uncore_formulas.def."""
    name: str
    factor: int
    dividend: List[str]
    divisor: List[str]

    def expression(self, event: Callable[[str], str]) -> str:
        """The formula in perf's syntax."""
        def total(names: List[str]) -> str:
            text = " + ".join(map(event, names))
            return f"({text})" if len(names) > 1 else text

        factor = f"{self.factor} * " if self.factor != 1 else ""
        return f"{factor}{total(self.dividend)} / {total(self.divisor) or 'duration_time'}"


FORMULA_LINES = Path(__file__).with_name("uncore_formulas.def").read_text("utf-8").splitlines()
FORMULAS = [Formula(*json.loads(line.rstrip(",").replace("{", "[").replace("}", "]")))
            for line in FORMULA_LINES if line.startswith("{")]


def shared_formula(name: str, event: Callable[[str], str] = str) -> str:
    """The expression for a name in uncore_formulas.def. event() spells out an event's name."""
    *choices, last = (formula for formula in FORMULAS if formula.name == name)
    text = last.expression(event)
    for choice in reversed(choices):
        text = f"{choice.expression(event)} if has_event({event(choice.dividend[0])}) else ({text})"
    return text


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
                 "MetricGroup": self.groups, "Compat": self.compat, "Unit": self.unit,
                 "AggregationMode": "PerSystem"}
        return {**entry, "ScaleUnit": scale_unit} if scale_unit else entry


def main(entries: Iterable[Entry], groups: Dict[str, str]) -> None:
    """Print the file that the command line asks for."""
    parser = argparse.ArgumentParser(description="System PMU json generator")
    parser.add_argument("-metricgroups", action="store_true", help="Describe the metric groups")
    print(json.dumps(groups if parser.parse_args().metricgroups else list(entries), indent=2))
