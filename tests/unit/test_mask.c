#include "record/codec.h"
#include "record/mask.h"
#include "support/rig.h"

#include <string.h>

static void assert_masks (const char *text, const char *expected) {
  g_autofree char *once = gtop_mask_secrets (text), *twice = gtop_mask_secrets (once);
  g_assert_cmpstr (once, ==, expected);
  g_assert_cmpstr (twice, ==, expected);
}

static void test_uris (void) {
  assert_masks ("rtspsrc location=rtsp://admin:hunter2@cam:554/a ! b",
                "rtspsrc location=rtsp://admin:***@cam:554/a ! b");
  assert_masks ("rtsp://admin:p@s/s?#'\"@cam/a", "rtsp://admin:***@cam/a");
  assert_masks ("uri=\"rtsp://admin:two words@cam\" x=a@b", "uri=\"rtsp://admin:***@cam\" x=a@b");
  assert_masks ("rtsp://admin:two\\ words@cam", "rtsp://admin:***@cam");
  assert_masks ("rtsp://admin:hu", "rtsp://admin:***");
  assert_masks ("https://t0ken@host/a", "https://***@host/a");
  assert_masks ("turn://a:b@one stun://c:d@two", "turn://a:***@one stun://c:***@two");
  assert_masks ("srt://host:9?mode=caller&passphrase=abc&x=1", "srt://host:9?mode=caller&passphrase=***&x=1");
  assert_masks ("'http://h/a?Pass=x&t=0123456789abcdef'", "'http://h/a?Pass=***&t=***'");
  assert_masks ("rtsp://cam/user=a&password=b&channel=1", "rtsp://cam/user=a&password=***&channel=1");
  assert_masks ("location=\"rtmp://host/live/abc live=1 token=x\"",
                "location=\"rtmp://host/live/*** live=1 token=***\"");
  assert_masks ("rtsps://cam:7441/aB3dE6gH9jK2mN5p?srtp", "rtsps://cam:7441/***?srtp");
}

static void test_settings (void) {
  assert_masks ("rtspsrc user-id=me user-pw=a!b ! c", "rtspsrc user-id=me user-pw=*** ! c");
  assert_masks ("PASSWORD = \"a \\\" b\" x=1", "PASSWORD = \"***\" x=1");
  assert_masks ("auth-token='a b' secret-access-key=c\\ d e", "auth-token='***' secret-access-key=*** e");
  assert_masks ("extra-headers=\"h,Authorization=(string)\\\"Bearer x\\\"\"", "extra-headers=\"***\"");
  assert_masks ("options=\"o, password=\\\"a b\\\"\"", "options=\"o, password=\\\"***\\\"\"");
  assert_masks ("a/b, srtp-key=(buffer)0123, c=(int)1", "a/b, srtp-key=(buffer)***, c=(int)1");
  assert_masks ("proxy=me:pw@host:80 proxy=http://me:pw@host",
                "proxy=me:***@host:80 proxy=http://me:***@host");
  assert_masks ("key=\"never closed", "key=\"***");
}

static void test_harmless_text_stays (void) {
  static const char *const texts[] = { "x264enc pass=qual key-int-max=30 ! video/x-raw, format=(string)NV12",
                                       "file:///home/me@work/Recording_2024_01_01/a.mp4",
                                       "udp://@:5000 rtsp://[::1]:8554/cam?channel=1 https://host/@me",
                                       "queue0:src",
                                       "",
                                       NULL };
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_masks (texts[i], texts[i]);
}

/* Under a sanitizer this also finds any read past the end. */
static void test_text_cut_anywhere (void) {
  const char *text = "proxy=\"a:hunter2@b\" key=(string)\\\"hunter2\\\" pw=\\ hunter2 x='s://h/?sig=hunter2'";
  for (gsize size = 0; size <= strlen (text); size++) {
    g_autofree char *cut = g_strndup (text, size), *masked = gtop_mask_secrets (cut);
    g_assert_null (strstr (masked, "hu"));
  }
}

static void test_values (void) {
  static const char *const cases[][3] = { { "user-pw", "two \"words", "***" },
                                          { "user-pw", "", "" },
                                          { "location", "rtsp://me:pw@cam/a b", "rtsp://me:***@cam/a b" },
                                          { "proxy", "me:pw@host", "me:***@host" },
                                          { "key-int-max", "30", "30" },
                                          { "key", NULL, NULL } };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *masked = gtop_mask_value (cases[i][0], cases[i][1]);
    g_assert_cmpstr (masked, ==, cases[i][2]);
  }
}

static char *repeat (const char *part, guint times) {
  GString *text = g_string_new (NULL);
  while (times-- > 0)
    g_string_append (text, part);
  return g_string_free (text, FALSE);
}

static void test_long_texts (void) {
  g_autofree char *cameras =
                      repeat ("a uri=rtsp://me:pw@cam b uri=\"rtsp://cam\" proxy=http://host ! ", 5000),
                  *expected =
                      repeat ("a uri=rtsp://me:***@cam b uri=\"rtsp://cam\" proxy=http://host ! ", 5000);
  assert_masks (cameras, expected);
  /* Each of these is searched to its end. Masking gives up, and hides the rest. */
  static const char *const tangles[] = { "a://x\"=", "proxy=a://b\"" };
  for (guint i = 0; i < G_N_ELEMENTS (tangles); i++) {
    g_autofree char *text = repeat (tangles[i], 20000), *masked = gtop_mask_secrets (text);
    g_assert_true (g_str_has_suffix (masked, "***"));
    g_assert_cmpuint (strlen (masked), <, 1000);
  }
}

static void test_records_and_model (void) {
  g_autoptr (Rig) rig = rig_new ("src ! sink");
  char **name = &rig_entity (rig, "src")->name, *before = *name;
  *name = "rtsp://me:hunter2@cam";
  GtopTick *tick = rig_tick (rig);
  *name = before;
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  gtop_tick_encode (tick, bytes);
  g_assert_null (memmem (bytes->data, bytes->len, "hunter2", strlen ("hunter2")));
  gtop_model_apply (rig_model (rig), tick);
  g_assert_cmpstr (gtop_model_find (rig_model (rig), rig_entity (rig, "src")->id)->entity->name, ==,
                   "rtsp://me:***@cam");
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mask/uris", test_uris);
  g_test_add_func ("/mask/settings", test_settings);
  g_test_add_func ("/mask/harmless-text-stays", test_harmless_text_stays);
  g_test_add_func ("/mask/text-cut-anywhere", test_text_cut_anywhere);
  g_test_add_func ("/mask/values", test_values);
  g_test_add_func ("/mask/long-texts", test_long_texts);
  g_test_add_func ("/mask/records-and-model", test_records_and_model);
  return g_test_run ();
}
