# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := selfcheck.sh
TEST_GEN_FILES := uncorestat
TEST_FILES := settings
EXTRA_CLEAN = $(OUTPUT)/*.o

include ../../../lib.mk

TOOL := ../../../../../uncorestat

$(OUTPUT)/uncorestat: $(wildcard $(TOOL)/*.[ch])
	$(MAKE) -C $(TOOL) O=$(abspath $(OUTPUT)) CC="$(CC)"
