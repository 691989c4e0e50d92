/* SPDX-License-Identifier: GPL-2.0 */
#include "../../../../../uncorestat/format.h"
