# Each alert fires for the host "bad" and stays quiet for "good".
rule_files: [alerts.yml]
evaluation_interval: 30s
tests:
  - interval: 30s
    input_series:
      - {series: 'up{job="gst-top", instance="good"}', values: 1+0x20}
      - {series: 'up{job="gst-top", instance="down"}', values: 0+0x20}
      - {series: 'gst_top_observed_seconds_total{instance="good"}', values: 0+30x20}
      - {series: 'gst_top_observed_seconds_total{instance="bad"}', values: 60+0x20}
      - {series: 'gst_top_verdict{instance="good", kind="paced", sink="out"}', values: 1+0x20}
      - {series: 'gst_top_verdict{instance="bad", kind="stalled", element="camera", sink="out"}', values: 1+0x20}
      - {series: 'gst_top_verdict{instance="bad", kind="cpu", element="enc", sink="file"}', values: 1+0x20}
      - {series: 'gst_top_element_nominal_fps{instance="good", element="out", role="sink"}', values: 30+0x20}
      - {series: 'gst_top_element_nominal_fps{instance="bad", element="out", role="sink"}', values: 30+0x20}
      - {series: 'gst_top_element_buffers_in_total{instance="good", element="out", role="sink"}', values: 0+900x20}
      - {series: 'gst_top_element_buffers_in_total{instance="bad", element="out", role="sink"}', values: 0+600x20}
      - {series: 'gst_top_element_dropped_total{instance="good", element="out", role="sink"}', values: 0+1x20}
      - {series: 'gst_top_element_dropped_total{instance="bad", element="out", role="sink"}', values: 0+60x20}
      - {series: 'gst_top_element_latency_seconds_bucket{instance="good", element="out", role="sink", le="0.5"}', values: 0+900x20}
      - {series: 'gst_top_element_latency_seconds_bucket{instance="good", element="out", role="sink", le="1"}', values: 0+900x20}
      - {series: 'gst_top_element_latency_seconds_bucket{instance="good", element="out", role="sink", le="+Inf"}', values: 0+900x20}
      - {series: 'gst_top_element_latency_seconds_bucket{instance="bad", element="out", role="sink", le="0.5"}', values: 0+500x20}
      - {series: 'gst_top_element_latency_seconds_bucket{instance="bad", element="out", role="sink", le="1"}', values: 0+600x20}
      - {series: 'gst_top_element_latency_seconds_bucket{instance="bad", element="out", role="sink", le="+Inf"}', values: 0+600x20}
    alert_rule_test:
      - eval_time: 8m
        alertname: PipelineNotWatched
        exp_alerts:
          - exp_labels: {severity: critical, job: gst-top, instance: down}
            exp_annotations: {summary: down gives no new figures}
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: bad gives no new figures}
      - eval_time: 1m
        alertname: PipelineStalled
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad, kind: stalled, element: camera, sink: out}
            exp_annotations: {summary: "out on bad gets no data, because of camera"}
      - eval_time: 4m
        alertname: PipelineHasBottleneck
        exp_alerts: []
      - eval_time: 8m
        alertname: PipelineHasBottleneck
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, element: enc, sink: file}
            exp_annotations: {summary: enc limits the pipeline on bad}
      - eval_time: 8m
        alertname: SinkBelowFrameRate
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, element: out, role: sink}
            exp_annotations: {summary: out on bad gets 66.67% of its frames}
      - eval_time: 8m
        alertname: ElementDropsBuffers
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, element: out, role: sink}
            exp_annotations: {summary: out on bad drops 10% of its buffers}
      - eval_time: 8m
        alertname: LatencyHigh
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, element: out, role: sink}
            exp_annotations: {summary: Over 1% of buffers take more than 0.5 s to reach out on bad}
