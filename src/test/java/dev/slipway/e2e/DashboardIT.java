package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.Usage;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DashboardIT {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static String metrics() {
    return Sandbox.run(
            "curl",
            "--silent",
            "http://127.0.0.1:8080/q/metrics",
            "http://10.77.0.2:8090/q/metrics")
        .ok();
  }

  private static double value(String metrics, String series) {
    return metrics
        .lines()
        .filter(line -> line.startsWith(series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .findFirst()
        .orElse(Double.NaN);
  }

  @Test
  void aJobShowsInItsNamespacesMetricsAndEveryPanelFindsItsSeries() throws IOException {
    try (Cluster cluster = Cluster.with("metrics", "{}");
        Served idle =
            new Served(cluster.name(), "idle")
                .apply("public: true, replicas: 0, holdSeconds: 0", "")) {
      assertThat(idle.get("/")).endsWith(" 503");
      Usage usage =
          cluster
              .run(
                  "busy",
                  "gpusPerNode: 2\ncommand: [bash, -c, 'ulimit -t 2; (while :; do :; done); true']")
              .succeeds()
              .usage();
      String labels = "{namespace=\"" + cluster.name() + "\"";
      String metrics =
          Job.until(
              "the job is counted",
              DashboardIT::metrics,
              text ->
                  value(text, "slipway_namespace_jobs" + labels + ",phase=\"Succeeded\"}") == 1
                      && value(text, "slipway_job_gpu_seconds_total" + labels + "}") > 0);

      assertThat(value(metrics, "slipway_jobs_finished_total" + labels + ",phase=\"Succeeded\"}"))
          .isOne();
      assertThat(value(metrics, "slipway_job_queue_wait_seconds_count" + labels + "}")).isOne();
      assertThat(value(metrics, "slipway_job_cpu_seconds_total" + labels + "}"))
          .isPositive()
          .isEqualTo(usage.cpuSeconds().doubleValue());
      assertThat(value(metrics, "slipway_job_gpu_seconds_total" + labels + "}"))
          .isEqualTo(usage.gpuSeconds().doubleValue());

      String dashboard = shippedDashboard();
      evaluate(dashboard, metrics, cluster.name()).ok();
      assertThat(
              evaluate(
                      dashboard.replace("by (cluster, outcome)", "by (cluster, result)"),
                      metrics,
                      cluster.name())
                  .exitCode())
          .isOne();
    }
  }

  private static String shippedDashboard() throws IOException {
    String chart =
        Sandbox.run("helm", "template", "deploy/chart", "--set=monitoring.enabled=true").ok();
    return new YAMLMapper()
        .readerFor(JsonNode.class).<JsonNode>readValues(chart).readAll().stream()
            .filter(object -> object.at("/metadata/labels").has("grafana_dashboard"))
            .map(object -> object.at("/data/slipway.json").asText())
            .findFirst()
            .orElseThrow();
  }

  /**
   * Has Prometheus' own engine run each query over these metrics, and look for each label of its
   * legend.
   */
  private static Sandbox.Result evaluate(String dashboard, String metrics, String namespace)
      throws IOException {
    ObjectNode suite = JSON.createObjectNode();
    ObjectNode test = suite.putArray("tests").addObject().put("interval", "1m");
    metrics
        .lines()
        .filter(line -> line.startsWith("slipway_") && !line.endsWith("NaN"))
        .forEach(
            line -> {
              int gap = line.lastIndexOf(' ');
              test.withArray("input_series")
                  .addObject()
                  .put("series", line.substring(0, gap))
                  .put(
                      "values",
                      "0+%sx5".formatted(new BigDecimal(line.substring(gap + 1)).toPlainString()));
            });
    for (JsonNode target : JSON.readTree(dashboard).findParents("expr")) {
      String query =
          target
              .get("expr")
              .asText()
              .replace("$namespace", namespace)
              .replace("$__rate_interval", "5m");
      Pattern.compile("\\{\\{(\\w+)")
          .matcher(target.get("legendFormat").asText())
          .results()
          .forEach(
              label ->
                  test.withArray("promql_expr_test")
                      .addObject()
                      .put(
                          "expr",
                          "count((%s) >= 0 unless on (%s) vector(1)) > bool 0"
                              .formatted(query, label.group(1)))
                      .put("eval_time", "5m")
                      .putArray("exp_samples")
                      .addObject()
                      .put("labels", "{}")
                      .put("value", 1));
    }
    return Sandbox.execute(
        suite.toString(),
        Sandbox.command(List.of("run", "promtool", "test", "rules", "/dev/stdin")));
  }
}
