# Example alerts on gst-top's metrics. Test them with: promtool test rules alerts_test.yml
groups:
  - name: gst-top
    rules:
      - alert: PipelineNotWatched
        expr: up{job="gst-top"} == 0 or rate(gst_top_observed_seconds_total[1m]) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gives no new figures"

      - alert: PipelineStalled
        expr: gst_top_verdict{kind="stalled"}
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.sink }} on {{ $labels.instance }} gets no data, because of {{ $labels.element }}"

      # A file conversion always has a bottleneck; this one and the next are for live pipelines.
      - alert: PipelineHasBottleneck
        expr: max without (kind) (gst_top_verdict{kind=~"cpu|wait|contention|busy"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.element }} limits the pipeline on {{ $labels.instance }}"

      - alert: SinkBelowFrameRate
        expr: rate(gst_top_element_buffers_in_total{role="sink"}[2m]) / gst_top_element_nominal_fps < 0.9
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.element }} on {{ $labels.instance }} gets {{ $value | humanizePercentage }} of its frames"

      - alert: ElementDropsBuffers
        expr: rate(gst_top_element_dropped_total[2m]) / rate(gst_top_element_buffers_in_total[2m]) > 0.01
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.element }} on {{ $labels.instance }} drops {{ $value | humanizePercentage }} of its buffers"

      - alert: LatencyHigh
        expr: histogram_quantile(0.99, rate(gst_top_element_latency_seconds_bucket{role="sink"}[2m])) > 0.5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of buffers take more than 0.5 s to reach {{ $labels.element }} on {{ $labels.instance }}"
