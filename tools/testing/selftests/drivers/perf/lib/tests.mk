# SPDX-License-Identifier: GPL-2.0
# The rules of each folder of tests. Each *.c there is a program that links with lib/,
# and each *.sh a script.
CFLAGS += -std=gnu23 -O2 -Wall -Wextra -Werror $(KHDR_INCLUDES) -I..
# Off, as in Kbuild: the harness compares values of any two types, and tables leave out zeroes.
CFLAGS += -Wno-sign-compare -Wno-missing-field-initializers
# The harness prints a pointer that it compares through intmax_t.
CFLAGS += -Wno-pointer-to-int-cast

TEST_GEN_PROGS := $(basename $(wildcard *.c))
TEST_PROGS := $(wildcard *.sh)
TEST_FILES := $(wildcard *.tsv)
TEST_INCLUDES := $(wildcard ../lib/*.sh)
LOCAL_HDRS += $(wildcard ../lib/*.h) $(addprefix ../../../../../uncorestat/,format.h pmu.c pmu.h)
LDLIBS += $(OUTPUT)/lib.a -lm
EXTRA_CLEAN = $(OUTPUT)/lib.a $(OUTPUT)/*.o

# Compiling apart from linking lets a compiler cache help.
OVERRIDE_TARGETS := 1
include ../../../lib.mk

vpath %.c ../lib
LIB_OBJECTS := $(patsubst ../lib/%.c,$(OUTPUT)/%.o,$(wildcard ../lib/*.c))

$(OUTPUT)/%.o: %.c $(LOCAL_HDRS)
	$(COMPILE.c) $< -o $@

$(OUTPUT)/lib.a: $(LIB_OBJECTS)
	$(RM) $@
	$(CROSS_COMPILE)ar rcs $@ $^

$(TEST_GEN_PROGS): %: %.o $(OUTPUT)/lib.a
	$(LINK.c) $< $(LDLIBS) -o $@
