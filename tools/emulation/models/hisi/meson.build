# SPDX-License-Identifier: GPL-2.0
system_ss.add(when: 'CONFIG_ARM_VIRT', if_true: files(
  'acpi.c',
  'commands.c',
  'counting.c',
  'device.c',
  'interrupt.c',
  'layouts.c',
  'registers.c',
  'reset.c',
))
