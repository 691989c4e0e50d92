# SPDX-License-Identifier: GPL-2.0

# Settings reach the scripts through the environment, as the user typed them.
settings := BOARD SCRIPT KERNEL DRIVER MODEL TREE CLOCK APPEND TESTS TIMEOUT ONLY KDIR OUT LONG WITHOUT
$(foreach name,$(settings),$(eval override export $(name) := $$(value $(name))))

.PHONY: help demo run test test-full lint bench

help:
	@sed -n 's/^## \?//p' Makefile

## Try and test, in emulated guests. Each does its own set-up.
##   make demo [BOARD=b]       boot, and show perf list, perf stat -a and uncorestat
##   make run BOARD=b          a root shell with the drivers loaded
##       [SCRIPT=file]         or run that sh script; fails if it does or the kernel warns
##       [KERNEL=plain|debug|rt|stock|built-in|6.12|6.12-oldest|7.2|6.1|5.10]
##       [DRIVER=ours|upstream|none]
##   make test [BOARD=b]       lint and test; ONLY=regex picks lines of the test plans
##   make test-full [BOARD=b]  the same over every kernel and model choice, with stress tests
##   make lint                 checkpatch, shellcheck, kernel-doc, sparse and W=1; takes ONLY too
##   make bench [BOARD=b]      what measuring costs, beside the existing drivers
## Boards: pi2 pi3 pi4 pi5-c0 pi5-d0 i6500 eyeq6h-io eyeq6h kunpeng920 kunpeng-v2 kunpeng-v3
demo run test test-full lint bench:
	@tools/emulation/launch $@

## For a real board. These need GCC 16.
##   make uncorestat           the tool that shows the traffic: one static file, in out/
##       [CROSS_COMPILE=p]     for another machine. On a PC, these fetch their compiler:
##                             aarch64-linux-gnu- arm-linux-gnueabi- mipsisa64r6el-linux-gnuabi64-
##   make selfcheck            as root: say what is missing, and check the counts against a copy
##       [LONG=1]              go on until counters have wrapped, which can take minutes
.PHONY: uncorestat selfcheck
uncorestat selfcheck:
	@tools/packaging/uncorestat $@

## Install on a real board. Results go to out/, or to OUT=folder.
##   make deb                  packages for Raspberry Pi OS and Debian: the drivers, and uncorestat
##   make modules [KDIR=dir]   modules for the running kernel, or for those headers
##   make apply KDIR=dir       put the suite into a Linux 7.3 source tree
##   make patches [KDIR=dir]   the same as nine series, for git am and git send-email
##       [WITHOUT=hisilicon]   for either: leave out the series named, here our HiSilicon driver
##   make perf [BOARD=b]       on a PC: a static perf with our metrics and fixes, for arm64
##                             or for that board; pi2 stands for every 32-bit Pi
.PHONY: deb modules apply patches perf
perf:
	@tools/packaging/perf $@
deb modules:
	@tools/packaging/deliver $@
apply patches:
	@tools/series/deliver $@
