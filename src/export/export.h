/* Figures and verdicts as text for people and programs. One file per format. */
#pragma once

#include "diagnose/verdict.h"
#include "model/summary.h"
#include "model/timeline.h"

typedef struct {
  const GtopFigures *figures;
  const GPtrArray *verdicts; /* of GtopVerdict, the worst first */
  const GtopMetric *sort;
  gboolean ascii;
  gboolean is_one_of_many;      /* a tick of a batch */
  gboolean is_sequel;           /* and not its first */
  gboolean is_inverted;         /* the order */
  const GtopTimeline *timeline; /* nullable */
} GtopReport;

typedef struct {
  const char *name;
  void (*write) (const GtopReport *report, GString *out);
  const char *suffix;   /* of its files */
  gboolean is_document; /* it cannot be written tick by tick */
  gboolean has_plots;   /* it needs the report's timeline */
} GtopFormat;

/* The default first; ends with an entry whose name is NULL. */
extern const GtopFormat gtop_formats[];
/* Both return: (nullable) */
const GtopFormat *gtop_format_find (const char *name);
const GtopFormat *gtop_format_of_path (const char *path);

void gtop_export_text (const GtopReport *report, GString *out);
/* The verdicts and the busiest few elements: what stays in the terminal after the dashboard. */
void gtop_export_brief (const GtopReport *report, GString *out);
/* How the text report ends: threads' counters, hot functions, GPUs, late frames and spans. */
void gtop_export_details (const GtopReport *report, GString *out);
void gtop_export_json (const GtopReport *report, GString *out);
void gtop_export_csv (const GtopReport *report, GString *out);
void gtop_export_html (const GtopReport *report, GString *out);
void gtop_export_dot (const GtopReport *report, GString *out);
void gtop_export_perfetto (const GtopReport *report, GString *out);
