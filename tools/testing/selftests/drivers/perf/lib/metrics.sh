# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For tests of perf's JSON. /tmp/wanted lists "METRIC VALUE", worked out from the traffic.

: >/tmp/wanted

# want METRIC AWK_EXPRESSION
want() {
	awk "BEGIN { printf \"%s %f\\n\", \"$1\", $2 }" >>/tmp/wanted
}

# shows NAME_REGEX PERF_STAT_ARG...
# perf shows the wanted metrics that match and no others, each time within 1%.
shows() {
	metric_names=$1
	shift
	perf stat -a -x ';' -o /tmp/shown "$@" || return
	awk -v names="^($metric_names)\$" '
	FILENAME == "/tmp/wanted" { if ($1 ~ names) wanted[$1] = $2; next }
	{ fields = split($0, field, ";"); sub(/.* /, "", field[fields]) }
	/^#/ || field[fields] == "" { next }
	{
		name = field[fields]; got = field[fields - 1]; seen[name]; shown++
		if (!(name in wanted) || got !~ /^[0-9.]+$/ ||
		    (got - wanted[name]) ^ 2 > (wanted[name] / 100) ^ 2) {
			print "# " name ": got " got ", wanted " wanted[name]; bad = 1
		}
	}
	END {
		for (name in wanted)
			if (!(name in seen)) { print "# " name " is missing"; bad = 1 }
		exit bad || !shown
	}' /tmp/wanted /tmp/shown
}

# Whether an event of the last "shows" had to take turns
took_turns() {
	grep -q -E ';[0-9]+;[0-9]?[0-9]\.[0-9]+;' /tmp/shown
}

# lists_wanted PREFIX: the metrics that perf lists under it are just those that are tested
lists_wanted() {
	perf list --raw-dump metric | tr ' ' '\n' | grep "^$1" | sort >/tmp/listed
	cut -d ' ' -f 1 /tmp/wanted | sort | diff -U 0 - /tmp/listed
}

# describes_events PMU_PREFIX: perf lists each event in sysfs with a description
describes_events() {
	find /sys/bus/event_source/devices/"$1"*/events -type f ! -name '*.*' |
		sed 's,.*/,,' | sort -u >/tmp/named
	perf list -j pmu | awk -F '"' -v prefix="$1" '
	/^\{/ { unit = name = text = "" }
	$2 == "Unit" { unit = $4 }
	$2 == "EventName" { name = $4; sub(/^[^\/]*\//, "", name); sub(/\/$/, "", name) }
	$2 == "BriefDescription" { text = $4 }
	/^\}/ && index(unit, prefix) == 1 { print text == "" ? "undescribed" : "described", name }
	' >/tmp/listed
	! grep ^undescribed /tmp/listed && [ -s /tmp/named ] &&
		equal "$(cut -d ' ' -f 2 /tmp/listed | sort -u | comm -23 /tmp/named -)" ''
}

# hold PMU: until "release", another user's pinned events take all counters of this HiSilicon unit
hold() {
	perf stat -a -o /dev/null -e "$(seq 16 23 | sed "s,.*,$1/event=&/D," | paste -s -d ,)" -- \
		sh -c 'touch /tmp/held; while [ -e /tmp/held ]; do sleep 0.1; done' &
	until [ -e /tmp/held ]; do
		kill -0 $! || exit
		sleep 0.1
	done
}

# As a string, so that perf can run it too
RELEASE='rm -f /tmp/held; sleep 0.5'

release() {
	eval "$RELEASE"
}

# column NUMBER REGEX: that field of the lines of the last "counts" that match, on one line
column() {
	grep -E "^[^#].*$2" /tmp/counts | cut -d ';' -f "$1" | xargs
}
