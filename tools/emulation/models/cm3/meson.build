# SPDX-License-Identifier: GPL-2.0
specific_ss.add(when: 'CONFIG_MIPS_BOSTON', if_true: files(
  'cm3-bus.c',
  'cm3-commands.c',
  'cm3-counters.c',
  'cm3-device.c',
  'cm3-events.c',
  'cm3-gcr.c',
  'cm3-power.c',
))
