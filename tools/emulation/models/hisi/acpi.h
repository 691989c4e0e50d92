/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HW_UNCORE_HISI_ACPI_H
#define HW_UNCORE_HISI_ACPI_H

#include "hw/acpi/aml-build.h"

/* Describe every hisi-pmu device, in the order of the command line. */
void hisi_pmu_build_aml(Aml *scope);

#endif
