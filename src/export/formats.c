#include "export/export.h"

const GtopFormat gtop_formats[] = {
  { "text", gtop_export_text },
  { "json", gtop_export_json },
  { 0 },
};
