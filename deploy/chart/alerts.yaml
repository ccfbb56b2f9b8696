groups:
  - name: slipway
    rules:
      - alert: SlipwayOperatorDown
        expr: absent(slipway_jobs)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No Slipway operator is running. Jobs go on, but none is submitted and no status changes.
      - alert: SlipwayLoginDown
        expr: slipway_login_up == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Slipway cannot log in to {{ $labels.cluster }} as {{ $labels.user }}; the SlurmCluster's status says why."
      - alert: SlipwaySubmissionsUnanswered
        expr: sum by (cluster) (increase(slipway_submissions_total{outcome=~"Unknown|NotNow"}[10m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "sbatch on {{ $labels.cluster }} keeps timing out or asking Slipway to try later."
      - alert: SlipwayApiUnreachable
        expr: max(aggregator_unavailable_apiservice{name="v1alpha1.subresources.slipway.dev"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The API server cannot reach Slipway's aggregated API, so no namespace of this cluster can finish deleting.
          description: Start the operator, or choose an api.port that the API server can reach, or set api.enabled to false.
