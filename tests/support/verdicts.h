/* Assertions on verdicts, as macros so that a failure gives the test's line. */
#pragma once

#include "rig.h"

#include <string.h>

#define assert_verdict(verdict, kind_name, element_name)                                                     \
  G_STMT_START {                                                                                             \
    const GtopVerdict *judged = (verdict);                                                                   \
    g_test_message ("%s", judged->text);                                                                     \
    g_assert_cmpstr (gtop_verdict_kind_name (judged->kind), ==, kind_name);                                  \
    g_assert_cmpstr (judged->element, ==, element_name);                                                     \
  }                                                                                                          \
  G_STMT_END

#define assert_says(item, words)                                                                             \
  G_STMT_START {                                                                                             \
    const char *said = (item)->text;                                                                         \
    g_assert_cmpstr (strstr (said, words) ? (words) : said, ==, words);                                      \
  }                                                                                                          \
  G_STMT_END

#define assert_rate(value, expected) g_assert_cmpfloat_with_epsilon (value, expected, 0.005 * (expected))

static inline const GtopVerdict *rig_judge_after (Rig *rig, guint seconds) {
  rig_run (rig, seconds);
  return rig_verdict (rig);
}
