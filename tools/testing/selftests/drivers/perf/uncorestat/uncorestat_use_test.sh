#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The command line, commands, signals, pipes, files and the terminal. Needs a Pi.
# shellcheck disable=SC2016 # for other shells
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/uncorestat.sh"
need_pmu rpi

# on_cpu COUNTER AMOUNT
on_cpu() {
	# shellcheck disable=SC2046 # its terms
	traffic axi $(cpu_bus) counter="$1" "$2"
}

# refuses WORD_NAMED ARG...
refuses() {
	named=$1
	shift
	ends_with 2 "^uncorestat: .*$named" uncorestat "$@"
}

seconds() {
	grep -o '"seconds":[0-9.]*' /tmp/shown | awk -F : '{ printf "%.2f\n", $2 }' | xargs
}

# signalled SIGNAL ARG...: after 2.5 s. Prints its status.
signalled() {
	signal=$1
	shift
	uncorestat --json --only cpu "$@" >/tmp/shown &
	sleep 2.5
	kill -"$signal" $!
	wait $!
	echo "$? $(wc -l </tmp/shown)"
}

# on_terminal COLUMNS LINES ARG...: what it draws, with ^[ for the escape character
on_terminal() {
	size="cols $1 rows $2"
	shift 2
	script -q -c "stty $size; uncorestat $*" /tmp/drawn </dev/null >/dev/null
	tr -d '\r' </tmp/drawn | cat -v
}

# calibrated BYTES_A_BEAT: the model does not see the copy, so send its beats as it begins.
calibrated() {
	uncorestat --json --calibrate --only cpu 1 1 2>&1 >/tmp/shown | while read -r line; do
		echo "$line"
		case $line in
		*copying*) for way in rtrans wtrans; do on_cpu $way count=$(((256 << 20) / $1)); done ;;
		esac
	done >/tmp/said
	has
}

on_cpu rtrans rate=3000000
on_cpu wtrans rate=1000000

for interval in 0 -1 nan 1x 1,5 '' 9999999 0.0001; do
	check "the interval '$interval' is refused" refuses "interval '$interval'" "$interval"
done
for count in 0 -2 1.5 99999999999999999999; do
	check "the count '$count' is refused" refuses "count '$count'" 1 "$count"
done
check "a third number" refuses "'3'" 1 2 3
check "a command without --" refuses "'sleep'.* -- " sleep 1
check "-- without a command" refuses "'--'" --
check "an unknown option" refuses "'--jsn'" --jsn
check "an option without its value" refuses "'--only'" --only
check "two formats" refuses '--json and --csv' --json --csv
check "a row that is not there" refuses "'cpux'.* cpu_io" --only cpu,cpux
check "a file in no folder" refuses "'/absent/a.prom'" --prometheus /absent/a.prom
check "a file that is a device" refuses "'/dev/null'" --prometheus /dev/null

forget
want cpu read_beats_per_second 3e6
want cpu write_beats_per_second 1e6
want cpu seen 1
check "an interval with a unit, before an option" shows 250ms 3 --only cpu
check "it keeps to that" equal "$(seconds)" '0.25 0.25 0.25'
check "a bus needs no -v" eval 'uncorestat --json --only system_l2 0.1 1 >/tmp/shown'
check "and is then the only row" equal "$(rows)" system_l2
check "the table marks an estimate" \
	ends_with 0 '^cpu +~(3000|2999)[0-9]{3} +~[0-9]+ .* [0-9]{2}%$' uncorestat 1 1
check "and no exact figure" \
	ends_with 0 '^cpu +(3000|2999)[0-9]{3} +[0-9]+ [^~]* 100%$' uncorestat --only cpu 1 1
check "a row that had no turn is unknown" ends_with 0 '^[a-z0-9_]+( +-){4} +0%$' uncorestat 5ms 1

check "a command's status is returned" ends_with 7 '^cpu ' uncorestat -- sh -c 'exit 7'
check "so is its signal" ends_with 137 '^cpu ' uncorestat -- sh -c 'kill -9 $$'
check "a command that is not there" ends_with 127 'absent: No such' uncorestat -- absent
check "its words stay text" ends_with 0 '^\$\(id\) "; -v$' uncorestat -- echo '$(id)' '";' -v
check "it keeps its file limit" ends_with 0 '^50$' sh -c 'ulimit -S -n 50; uncorestat -- sh -c "ulimit -n"'
check "and its CPUs" equal "$(uncorestat -- grep Cpus_allowed: /proc/self/status | head -n 1)" \
	"$(grep Cpus_allowed: /proc/self/status)"
check "and gets none of our files" equal "$(uncorestat -- ls -l /proc/self/fd 2>&1 | grep -c perf_event)" 0

check "Ctrl-C ends it cleanly" equal "$(signalled INT)" '0 2'
check "after a command's SIGTERM comes its summary" equal "$(signalled TERM -- sleep 9)" '143 1'
{ uncorestat 10 2>&1; echo $? >/tmp/ended; } | head -n 1 >/dev/null
check "a closed pipe ends it quietly" equal "$(cat /tmp/ended)" 0
check "a full disk is an error" ends_with 1 'No space left' sh -c 'uncorestat 0.1 >/dev/full'
uncorestat --json --only cpu 1 3 >/tmp/shown &
sleep 1.5 && kill -STOP $! && sleep 5 && kill -CONT $! && wait
check "a pause makes one long interval" has
check "and no rush of short ones" equal "$(seconds | cut -d ' ' -f 1,3)" '1.00 1.00'

mkdir /tmp/metrics
uncorestat --only cpu --prometheus /tmp/metrics/a.prom 0.1 >/tmp/output &
sleep 0.15
exec 3</tmp/metrics/a.prom
on_cpu rtrans rate=2000000
sleep 0.3 && kill $! && wait
check "the Prometheus file is kept up to date" \
	near "$(awk '/^uncorestat_read_beats/ { print $2 }' /tmp/metrics/a.prom)" 5e6 0.1
check "by replacing it" near "$(awk '/^uncorestat_read_beats/ { print $2 }' <&3)" 3e6 0.1
check "anyone can read it, and nothing else is left or printed" \
	equal "$(stat -c '%a %n' /tmp/metrics/* | cat - /tmp/output)" '644 /tmp/metrics/a.prom'

forget
want cpu read_beats_per_second 7e6
want cpu write_beats_per_second 0
check "the idle machine is subtracted" shows --minus-idle --only cpu -- \
	sh -c "traffic stop; traffic axi $(cpu_bus) counter=rtrans rate=12000000; sleep 20"

forget
want cpu read_bytes_per_second '32 * 12e6'
check "a beat of 32 bytes is measured" calibrated 32
[ "$BOARD" = pi4 ] && known_bytes='16 * 12e6' || known_bytes=null
forget
want cpu read_bytes_per_second "$known_bytes"
want cpu read_beats_per_second 12e6
check "one of 24 bytes is not used" calibrated 24
check "and it says why" grep -q 'not close to a power of two' /tmp/said
check "a copy that moves nothing is none" ends_with 0 'cannot calibrate' uncorestat --calibrate 1 1

# Only Debian's kernel has pseudo-terminals.
if [ "$KERNEL" = 6.12 ]; then
	mkdir -p /dev/pts && mount -t devpts pts /dev/pts
	on_terminal 100 40 1 3 >/tmp/screen
	lines=$(($(grep -c '%' /tmp/screen) / 3 + 1))
	check "a terminal is redrawn in place" equal "$(grep -c -F "^[[${lines}A" /tmp/screen)" 2
	check "with a bar beside a rate" equal "$(grep -c -E '^cpu +~[0-9]+ #{8,} ' /tmp/screen)" 3
	check "and no line too long" equal "$(sed 's/\^\[\[[?0-9]*.//g' /tmp/screen | grep -c '.\{100\}')" 0
	check "a table that is too tall is cut" \
		equal "$(on_terminal 80 10 -v 1 2 | grep -c -E 'more rows|\[9A')" 3
fi
finish
