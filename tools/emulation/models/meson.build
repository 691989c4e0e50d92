# SPDX-License-Identifier: GPL-2.0
system_ss.add(files('traffic-port.c', 'traffic-sink.c'))

subdir('cm3')
subdir('hisi')
subdir('rpi')
