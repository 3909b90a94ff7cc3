/* Figures and verdicts as text for people and programs. One file per format. */
#pragma once

#include "diagnose/verdict.h"
#include "model/summary.h"

typedef struct {
  const GtopFigures *figures;
  const GPtrArray *verdicts; /* of GtopVerdict, the worst first */
  const GtopMetric *sort;
  gboolean ascii;
  gboolean is_one_of_many; /* a tick of a batch */
} GtopReport;

typedef struct {
  const char *name;
  void (*write) (const GtopReport *report, GString *out);
} GtopFormat;

/* The default first; ends with an entry whose name is NULL. */
extern const GtopFormat gtop_formats[];

void gtop_export_text (const GtopReport *report, GString *out);
/* The verdicts and the busiest few elements: what stays in the terminal after the dashboard. */
void gtop_export_brief (const GtopReport *report, GString *out);
void gtop_export_json (const GtopReport *report, GString *out);
