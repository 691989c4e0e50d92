# SPDX-License-Identifier: GPL-2.0
# make [CROSS_COMPILE=prefix] [O=folder]: one static program, which needs GCC 16.

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
O ?= .
CFLAGS ?= -O2
prefix ?= /usr/local

override CFLAGS += -std=gnu23 -D_GNU_SOURCE -Wall -Wextra -Werror
# Off, as in Kbuild: tables leave out zeroes.
override CFLAGS += -Wno-missing-field-initializers
override LDFLAGS += -static -s -Wl,--gc-sections

OBJECTS := $(patsubst %.c,$(O)/%.o,$(wildcard *.c))

$(O)/uncorestat: $(OBJECTS)
	$(LINK.c) $^ -o $@

$(O)/%.o: %.c $(wildcard *.h) ../perf/pmu-events/uncore_formulas.def
	$(COMPILE.c) $< -o $@

.PHONY: install clean
install: $(O)/uncorestat
	install -D $< $(DESTDIR)$(prefix)/bin/uncorestat

clean:
	$(RM) $(O)/uncorestat $(OBJECTS)
