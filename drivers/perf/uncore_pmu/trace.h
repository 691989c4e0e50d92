/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM uncore_pmu

#if !defined(UNCORE_PMU_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define UNCORE_PMU_TRACE_H

#include <linux/tracepoint.h>

/* An open can return only an error number, and any user could flood the log with reasons. */
TRACE_EVENT(uncore_pmu_refusal,
	    TP_PROTO(const char *pmu, const char *reason),
	    TP_ARGS(pmu, reason),
	    TP_STRUCT__entry(__string(pmu, pmu)
			     __string(reason, reason)),
	    TP_fast_assign(__assign_str(pmu);
			   __assign_str(reason);),
	    TP_printk("%s: %s", __get_str(pmu), __get_str(reason))
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
