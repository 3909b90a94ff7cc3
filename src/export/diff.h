/* A comparison of two runs, for people and for programs. */
#pragma once

#include "diagnose/comparison.h"

void gtop_export_diff_text (const GtopComparison *comparison, gboolean ascii, GString *out);
void gtop_export_diff_json (const GtopComparison *comparison, GString *out);
