# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For tests of uncorestat. /tmp/wanted lists "ROW KEY VALUE", worked out from the traffic.

forget() {
	: >/tmp/wanted
}

# want ROW KEY null|partial|AWK_EXPRESSION. "partial" is a share above 0 and below 1.
want() {
	case $3 in
	null | partial) echo "$@" ;;
	*) awk "BEGIN { printf \"%s %s %.9g\\n\", \"$1\", \"$2\", $3 }" ;;
	esac >>/tmp/wanted
}

# has [LINE]: that line of JSON in /tmp/shown, or each, has what is wanted. An exact figure may be
# off by 0.1%, and an estimate by 1%; "seen" has to be just right.
has() {
	sed -n "${1:-}p" /tmp/shown | sed 's/$/\n;/; s/{"name":/\n/g' | tr -d '"}]' | awk -F '[,:]' '
	function judge(    key, part, value, slack) {
		for (key in wanted) {
			split(key, part, " "); value = got[key]
			slack = part[2] == "seen" ? 0 : got[part[1] " seen"] == 1 ? 0.001 : 0.01
			if (wanted[key] == "null") { if (value == "null") continue }
			else if (value !~ /^[0-9][0-9.e+-]*$/) { }
			else if (wanted[key] == "partial") { if (value > 0 && value < 1) continue }
			else if ((value - wanted[key]) ^ 2 <= (wanted[key] * slack) ^ 2) continue
			print "# " key ": got " value ", wanted " wanted[key]; bad = 1
		}
		delete got; lines++
	}
	FILENAME == "/tmp/wanted" { split($0, part, " "); wanted[part[1] " " part[2]] = part[3]; next }
	$0 == ";" { judge(); next }
	{ for (i = 2; i < NF; i += 2) got[$1 " " $i] = $(i + 1) }
	END { exit bad || !lines || !length(wanted) }' /tmp/wanted -
}

# shows UNCORESTAT_ARG...
shows() {
	uncorestat --json "$@" >/tmp/shown && has
}

# The names in the last line of /tmp/shown
rows() {
	tail -n 1 /tmp/shown | grep -o '"name":"[^"]*' | cut -d '"' -f 4 | xargs
}

# ends_with STATUS REGEX COMMAND...: and REGEX matches a line that it prints
ends_with() {
	wanted_status=$1 wanted_line=$2
	shift 2
	"$@" >/tmp/output 2>&1
	equal $? "$wanted_status" && grep -q -E -e "$wanted_line" /tmp/output && return
	sed 's/^/# /' /tmp/output | tail -n 20
	false
}

# cpu N 0|1: take it offline, or bring it back
cpu() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}

# cpu_bus: the traffic terms of a Pi's CPU
cpu_bus() {
	case $BOARD in
	pi[23]) echo bus=14 master=30 ;;
	pi4) echo bus=10 master=30 ;;
	*) echo bus=3 ;;
	esac
}

# In Debian's kernels, Linux's driver cannot count a unit that has none of its CPUs online.
units_without_cpu() {
	grep -l -x -e -1 /sys/bus/event_source/devices/*/cpumask | cut -d / -f 6 | xargs
}
