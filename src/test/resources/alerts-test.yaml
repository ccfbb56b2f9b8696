# For `promtool test rules`.
rule_files: [../../../deploy/chart/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'slipway_jobs{phase="Running"}', values: 1x30}
      - {series: 'slipway_login_up{cluster="a", user="u"}', values: 1x5 0x25}
      - {series: 'slipway_login_up{cluster="a", user="standby"}', values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: 'slipway_submissions_total{cluster="a", outcome="Unknown"}', values: 0+1x30}
      - {series: 'slipway_submissions_total{cluster="b", outcome="Accepted"}', values: 0+1x30}
      - {series: 'aggregator_unavailable_apiservice{name="v1alpha1.subresources.slipway.dev"}', values: 0x10 1x20}
      - {series: 'aggregator_unavailable_apiservice{name="v1beta1.metrics.k8s.io"}', values: 1x30}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 10m, exp_samples: []}
      - expr: count by (alertname, cluster, user) (ALERTS{alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - {labels: '{alertname="SlipwayApiUnreachable"}', value: 1}
          - {labels: '{alertname="SlipwayLoginDown", cluster="a", user="u"}', value: 1}
          - {labels: '{alertname="SlipwaySubmissionsUnanswered", cluster="a"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - {labels: '{alertname="SlipwayOperatorDown"}', value: 1}
