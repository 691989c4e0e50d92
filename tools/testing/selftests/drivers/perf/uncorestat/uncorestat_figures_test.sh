#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each figure of each row, against traffic that differs for every unit, cluster, device and bus.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/uncorestat.sh"
. "$(dirname "$0")/../lib/loads.sh"
need_pmu any

# A sum is unknown if one of its units cannot be counted.
want_hisi() {
	awk -v lacking=" $(units_without_cpu) " -v kernel="$KERNEL" '
	# Linux 5.10 numbers the L3 caches by their _UID, in which the dies come as 3, 1, 7, 5.
	function pmu_of(unit,    part) {
		if (kernel != "5.10" || split(unit, part, "_l3c") != 2) return unit
		return part[1] "_l3c" 8 * (index("3175", substr(part[1], 10)) - 1) + part[2]
	}
	function want(row, key, value) {
		printf "%s %s %s\n", row, key, value == "null" ? value : sprintf("%.9g", value)
		if (value != "null") known[row] = 1
	}
	function is_known(row, part) { return sum[row, part] && !((row, part) in lacks) }
	function share(row, part, whole) { return is_known(row, whole) ? sum[row, part] / sum[row, whole] : "null" }
	function bytes(row, way) { return is_known(row, way) ? 32 * sum[row, way] : "null" }
	{
		pmu = unit = pmu_of(substr($1, 6)); sub(/hisi_sccl/, "die", unit); die = unit; sub(/_.*/, "", die)
		split("total " die (unit ~ /hha/ ? "" : " " unit), fed, " ")
		for (i in fed) {
			rows[fed[i]]; sum[fed[i], $3] += substr($2, 6)
			if (index(lacking, " " pmu " ")) lacks[fed[i], $3]
		}
	}
	END {
		for (row in rows) {
			want(row, "read_bytes_per_second", bytes(row, "#read"))
			want(row, "write_bytes_per_second", bytes(row, "#write"))
			want(row, "hit_rate", share(row, "#hit", "#access"))
			want(row, "cross_die_share", share(row, "#die", "#operation"))
			want(row, "cross_socket_share", share(row, "#socket", "#operation"))
			want(row, "seen", known[row] + 0)
		}
	}' /tmp/streams >/tmp/wanted
}

all_are_wanted() {
	equal "$(rows | xargs -n 1 | sort | xargs)" "$(cut -d ' ' -f 1 /tmp/wanted | sort -u | xargs)"
}

case $FAMILY in
hisi)
	load_hisi
	want_hisi
	check "every row" shows -v 1 2
	check "and no other" all_are_wanted
	sed -i '/^die[0-9]*_/d' /tmp/wanted
	check "the dies, for a command" shows -- sleep 1
	check "and no other" all_are_wanted
	check "the total comes first" equal "$(rows | cut -d ' ' -f 1)" total
	;;
cm3)
	forget
	for path in /sys/bus/event_source/devices/mips_cm3_pmu_*; do
		load_cm3 "${path##*_}" $((1 + 2 * ${path##*_}))
	done
	# want_sum ROW K CLUSTERS
	want_sum() {
		want "$1" hit_rate "20 * $2 / (20 * $2 + 10 * $3)"
		want "$1" requests_per_second "5e6 * $2"
		want "$1" read_bytes_per_second "3e6 * 64 * $2"
		want "$1" write_bytes_per_second "2e6 * 64 * $2"
		want "$1" seen partial
	}
	want_sum cluster0 1 1
	if [ "$BOARD" = i6500 ]; then
		want_sum total 1 1
	else
		want_sum cluster1 3 1
		want_sum total 4 2
	fi
	check "every row" shows 1 2
	check "and no other" all_are_wanted
	check "for a command" shows -- sleep 1
	;;
rpi)
	# What perf's metrics should show is what the rows should.
	load_rpi
	sed -E -e 's/^axi_(dev|bus)_(.*)_(read|write|address)_([a-z]+) /\2 \3_\4 /' \
		-e 's/_beats /_beats_per_second /; s/_wait / _stall_cycles /; s/ _stall/_stall/' \
		-e 's/_bandwidth (.*)/_bytes_per_second \1e6/' /tmp/wanted >/tmp/all
	grep '^axi_dev_.*_read_beats' /tmp/wanted | sed -E 's/axi_dev_(.*)_read_beats.*/\1/' >/tmp/devices
	awk '$2 == "read_beats_per_second" { rows[$1] } $2 ~ /bytes/ { sized[$1] } { print }
	END { for (row in rows) if (!(row in sized)) print row, "read_bytes_per_second null" }' \
		/tmp/all >/tmp/wanted
	check "every device and bus" shows -v 2 1
	check "and no other" all_are_wanted

	sed 's/.*/^& /' /tmp/devices | grep -f - /tmp/wanted >/tmp/all
	sed 's/$/ seen partial/' /tmp/devices | cat /tmp/all - >/tmp/wanted
	check "the devices, which take turns" shows 1 2
	check "the busiest comes first" equal "$(rows)" "$(awk '/beats/ { beats[$1] += $3 }
		END { for (row in beats) printf "%d %s\n", beats[row], row }' /tmp/wanted |
		sort -n -r | cut -d ' ' -f 2 | xargs)"

	grep '^cpu' /tmp/all >/tmp/wanted
	want cpu seen 1
	want cpu_io seen 1
	check "a few devices do not" shows --only 'cpu,cpu_i?' -- sleep 1
	check "and no other is shown" all_are_wanted
	;;
esac
finish
