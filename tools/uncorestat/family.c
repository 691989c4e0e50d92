// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "family.h"
#include "pmu.h"
#include "util.h"

static const struct family *const families[] = { &hisi_family, &rpi_family, &cm3_family };

const struct family *family_of(const char *pmu)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		if (matches(families[i]->pmus, pmu))
			return families[i];
	return nullptr;
}

static int has_family(const struct dirent *pmu)
{
	return !!family_of(pmu->d_name);
}

int family_list_pmus(struct dirent ***pmus)
{
	int nr = scandir(PMU_DEVICES, pmus, has_family, versionsort);

	return MAX(nr, 0);
}
