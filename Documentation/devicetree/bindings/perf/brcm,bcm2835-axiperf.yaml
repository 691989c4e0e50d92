# SPDX-License-Identifier: (GPL-2.0-only OR BSD-2-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/brcm,bcm2835-axiperf.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Broadcom BCM2835 AXI performance monitors

maintainers:
  - linux-rpi-kernel@lists.infradead.org

description:
  BCM2835 and its successors have two monitors that count transactions, stalls
  and latencies on AXI buses. One watches the system's buses, and the other those
  of the VideoCore VPU. Each can watch three buses at a time.

properties:
  compatible:
    enum:
      - brcm,bcm2711-axiperf
      - brcm,bcm2712-axiperf
      - brcm,bcm2835-axiperf

  reg:
    items:
      - description: The System monitor
      - description: The VPU monitor, which only the VideoCore can address

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    pmu@7e009800 {
        compatible = "brcm,bcm2711-axiperf";
        reg = <0x7e009800 0x100>, <0x7ee00000 0x100>;
    };
