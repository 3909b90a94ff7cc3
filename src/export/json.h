/* The parts of a JSON report that a diff has too. */
#pragma once

#include "diagnose/verdict.h"
#include "export/json_writer.h"

void gtop_json_verdict (GtopJson *json, const char *name, const GtopVerdict *verdict);
