# SPDX-License-Identifier: GPL-2.0
system_ss.add(when: 'CONFIG_RASPI', if_true: files(
  'chips.c',
  'device.c',
  'firmware.c',
  'mailbox.c',
  'monitor.c',
))
