# SPDX-License-Identifier: GPL-2.0

# Settings reach the scripts through the environment, as the user typed them.
settings := BOARD SCRIPT KERNEL DRIVER MODEL TREE CLOCK APPEND TESTS TIMEOUT ONLY KDIR OUT LONG
$(foreach name,$(settings),$(eval override export $(name) := $$(value $(name))))

.PHONY: help demo run test test-full lint bench

help:
	@sed -n 's/^## \?//p' Makefile

## Try and test, in emulated guests. Each does its own set-up.
##   make demo [BOARD=b]       boot, and show perf list and perf stat -a
##   make run BOARD=b          a root shell with the drivers loaded
##       [SCRIPT=file]         or run that sh script; fails if it does or the kernel warns
##       [KERNEL=plain|debug|rt|stock|built-in|6.12|6.12-oldest|7.2]
##       [DRIVER=ours|upstream|none]
##   make test [BOARD=b]       lint and test; ONLY=regex picks lines of the test plans
##   make test-full [BOARD=b]  the same over every kernel and model choice, with stress tests
##   make lint                 checkpatch, shellcheck, kernel-doc, sparse and W=1; takes ONLY too
##   make bench [BOARD=b]      what measuring costs, beside the existing drivers
## Boards: pi2 pi3 pi4 pi5-c0 pi5-d0 i6500 eyeq6h-io eyeq6h kunpeng920 kunpeng-v2 kunpeng-v3
demo run test test-full lint bench:
	@tools/emulation/launch $@

## On a real board, with its driver loaded. This needs GCC 16, and root.
##   make selfcheck            check the counts against a memory copy, and print a report
##       [LONG=1]              go on until counters have wrapped, which can take minutes
##   make selfcheck-static     on a PC: build that check for boards without GCC 16, into out/
.PHONY: selfcheck selfcheck-static
selfcheck selfcheck-static:
	@tools/packaging/selfcheck $@

## Install on a real board. Results go to out/, or to OUT=folder.
##   make deb                  a DKMS package, for Raspberry Pi OS and Debian
##   make modules [KDIR=dir]   modules for the running kernel, or for those headers
##   make apply KDIR=dir       put the suite into a Linux 7.3 source tree
##   make patches [KDIR=dir]   the same as a series for git am
.PHONY: deb modules apply patches
deb modules:
	@tools/packaging/deliver $@
apply patches:
	@tools/series/deliver $@
