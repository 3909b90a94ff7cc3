#include "probe/machine.h"
#include "support/files.h"

#include <unistd.h>

static cpu_set_t cores (guint first, guint count) {
  cpu_set_t set;
  CPU_ZERO (&set);
  for (guint i = first; i < first + count; i++)
    CPU_SET (i, &set);
  return set;
}

static void test_quotas (void) {
  cpu_set_t four = cores (0, 4);
  g_assert_cmpuint (gtop_machine_millicores (scratch (), &four), ==, 4000);
  put ("/proc/self/cgroup", "0::/system.slice/app.service\n");
  put ("/sys/fs/cgroup/system.slice/app.service/cpu.max", "max 100000\n");
  g_assert_cmpuint (gtop_machine_millicores (scratch (), &four), ==, 4000);
  put ("/sys/fs/cgroup/system.slice/cpu.max", "150000 100000\n");
  g_assert_cmpuint (gtop_machine_millicores (scratch (), &four), ==, 1500);

  put ("/proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/abc\n");
  put ("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"); /* a container sees its own group at the top */
  put ("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  g_assert_cmpuint (gtop_machine_millicores (scratch (), &four), ==, 500);
}

static void test_idle_of_allowed_cores (void) {
  cpu_set_t second = cores (1, 1);
  guint64 idle;
  g_assert_false (gtop_machine_idle_ns (scratch (), &second, &idle));
  put ("/proc/stat", "cpu  9 0 9 900 90 0\ncpu0 5 0 5 700 60 0\ncpu1 4 10 4 200 20 0\nintr 1 2\n");
  g_assert_true (gtop_machine_idle_ns (scratch (), &second, &idle));
  g_assert_cmpuint (idle, ==, 230 * GTOP_SECOND / sysconf (_SC_CLK_TCK));
}

static void test_heat (void) {
  put ("/sys/class/thermal/cooling_device0/type", "pwm-fan\n");
  put ("/sys/class/thermal/cooling_device0/cur_state", "3\n");
  put ("/sys/class/thermal/thermal_zone0/temp", "90000\n"); /* which other processors take in their stride */
  g_assert_null (gtop_thermal_new (scratch ()));
  put ("/sys/class/thermal/cooling_device1/type", "cpufreq-cpu0\n");
  put ("/sys/class/thermal/cooling_device1/cur_state", "0\n");
  put ("/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count", "7\n");
  put ("/sys/firmware/devicetree/base/model", "Raspberry Pi 4 Model B Rev 1.4");
  put ("/sys/class/thermal/thermal_zone0/temp", "79900\n");
  g_autoptr (GtopThermal) thermal = gtop_thermal_new (scratch ());
  g_assert_false (gtop_thermal_is_throttled (thermal));
  put ("/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count", "8\n");
  g_assert_true (gtop_thermal_is_throttled (thermal));
  g_assert_false (gtop_thermal_is_throttled (thermal));
  put ("/sys/class/thermal/thermal_zone0/temp", "81300\n");
  g_assert_true (gtop_thermal_is_throttled (thermal));
  put ("/sys/class/thermal/thermal_zone0/temp", "50000\n");
  put ("/sys/class/thermal/cooling_device1/cur_state", "2\n");
  g_assert_true (gtop_thermal_is_throttled (thermal));
}

int main (int argc, char **argv) {
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/machine/quotas", test_quotas);
  g_test_add_func ("/machine/idle-of-allowed-cores", test_idle_of_allowed_cores);
  g_test_add_func ("/machine/heat", test_heat);
  return g_test_run ();
}
