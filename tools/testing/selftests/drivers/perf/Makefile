# SPDX-License-Identifier: GPL-2.0
# Each *.c here is a program, each *.sh a script, and all link with lib/.
PORT := ../../../../emulation/guest
FOLDERS := common rpi cm3 hisi ../../../../emulation/bench

CFLAGS += -std=gnu23 -O2 -Wall -Wextra -Wno-unused-parameter -Wno-sign-compare
CFLAGS += -Wno-missing-field-initializers $(KHDR_INCLUDES) -I. -I../.. -I$(PORT)
# The harness prints a pointer that it compares through intmax_t.
CFLAGS += -Wno-pointer-to-int-cast

TEST_GEN_PROGS := $(notdir $(basename $(wildcard $(FOLDERS:=/*.c))))
TEST_PROGS := $(wildcard $(FOLDERS:=/*.sh))
TEST_FILES := $(wildcard hisi/*.tsv lib/*.sh)
LOCAL_HDRS += $(wildcard lib/*.h) $(PORT)/traffic_port.h
LDLIBS += $(OUTPUT)/lib.a -lm
EXTRA_CLEAN := $(OUTPUT)/lib.a $(OUTPUT)/*.o

# Compiling apart from linking lets a compiler cache help.
OVERRIDE_TARGETS := 1
include ../../lib.mk

VPATH := $(FOLDERS) lib $(PORT)
LIB_OBJECTS := $(patsubst lib/%.c,$(OUTPUT)/%.lib.o,$(wildcard lib/*.c)) $(OUTPUT)/traffic_port.lib.o

$(OUTPUT)/%.lib.o: %.c $(LOCAL_HDRS)
	$(COMPILE.c) $< -o $@

$(OUTPUT)/lib.a: $(LIB_OBJECTS)
	$(RM) $@
	$(CROSS_COMPILE)ar rcs $@ $^

$(TEST_GEN_PROGS): %: %.lib.o $(OUTPUT)/lib.a
	$(LINK.c) $< $(LDLIBS) -o $@
