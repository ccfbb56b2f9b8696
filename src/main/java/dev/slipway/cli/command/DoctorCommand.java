package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.GoDuration;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Find what a first job would trip on, and give the fix. The output holds no secret.",
    footer = {
      "  kubectl slurm doctor -n team-b",
      "  kubectl slurm doctor --job --image ubuntu:24.04"
    })
public final class DoctorCommand implements Callable<Integer> {
  @Mixin ClusterFlag cluster = new ClusterFlag();

  @Option(names = "--job", description = "Also run one tiny job on two nodes.")
  boolean job;

  @Option(names = "--image", paramLabel = "IMAGE", description = "Run that job, in this image.")
  @Nullable String image;

  @Option(
      names = {"-p", "--partition"},
      paramLabel = "NAME",
      description = "As in a job.")
  @Nullable String partition;

  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "As in a job.")
  @Nullable String account;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = GoDuration.class,
      description = "How long to wait for that job. The default is 15m.")
  Duration timeout = Duration.ofMinutes(15);

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> fields = new TreeMap<>();
    Optional.ofNullable(cluster.name).ifPresent(name -> fields.put("cluster", name));
    Optional.ofNullable(partition).ifPresent(name -> fields.put("partition", name));
    Optional.ofNullable(account).ifPresent(name -> fields.put("account", name));
    Query query =
        new Query()
            .with("mode", "doctor")
            .with("cluster", cluster.name)
            .with("partition", partition)
            .with("account", account);
    Jobs jobs = Jobs.of(connection);
    JsonNode report = jobs.ask("doctor", Subresource.CHECK, query, null);
    if ((job || image != null) && maySubmit(report)) {
      Optional.ofNullable(image).ifPresent(name -> fields.put("image", name));
      report.withArrayProperty("findings").addAll(TrialJob.run(jobs, fields, timeout));
    }
    boolean healthy = true;
    StringBuilder text = new StringBuilder();
    for (JsonNode finding : report.path("findings")) {
      boolean ok = finding.path("ok").asBoolean();
      healthy &= ok;
      text.append(Console.goodOrBad(ok ? "ok     " : "FAILED ", ok));
      text.append(
          "%-16s %s\n".formatted(finding.path("check").asText(), finding.path("detail").asText()));
      if (!ok) {
        text.append(" ".repeat(24))
            .append("fix: ")
            .append(finding.path("fix").asText())
            .append('\n');
      }
    }
    output.print(report, text.toString());
    return healthy ? 0 : 1;
  }

  /** A job that sbatch would not take could only wait, or say the same again. */
  private static boolean maySubmit(JsonNode report) {
    return report
        .path("findings")
        .valueStream()
        .anyMatch(
            finding ->
                finding.path("check").asText().equals("submission")
                    && finding.path("ok").asBoolean());
  }
}
