/* A comparison of two runs, for people and for programs. */
#pragma once

#include "diagnose/comparison.h"

void gtop_export_diff_text (const GtopComparison *comparison, gboolean ascii, GString *out);
void gtop_export_diff_json (const GtopComparison *comparison, GString *out);

/* The metrics that both give. */
static const char *const gtop_compared_keys[] = { "fps", "mean", "p99", "cpu_per_buffer", "latency" };
#define GTOP_N_COMPARED G_N_ELEMENTS (gtop_compared_keys)
