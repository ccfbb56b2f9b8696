package dev.slipway.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.stream.Subresource;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Check the namespace's login, state directory, container runtime and init.",
    footer = "  kubectl slurm doctor -n team-b")
final class DoctorCommand implements Callable<Integer> {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "The SlurmCluster, if the namespace has several.")
  @Nullable String cluster;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml.")
  Format format = Format.wide;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Query query = new Query().with("mode", "doctor").with("cluster", cluster);
    JsonNode report = Jobs.of(connection).ask("doctor", Subresource.CHECK, query, null);
    boolean healthy = true;
    StringBuilder text = new StringBuilder();
    for (JsonNode finding : report.path("findings")) {
      boolean ok = finding.path("ok").asBoolean();
      healthy &= ok;
      text.append(Console.verdict(ok ? "ok     " : "FAILED ", ok));
      text.append(
          "%-16s %s\n".formatted(finding.path("check").asText(), finding.path("detail").asText()));
      if (!ok) {
        text.append(" ".repeat(24))
            .append("fix: ")
            .append(finding.path("fix").asText())
            .append('\n');
      }
    }
    Console.print(format.isDocument() ? format.of(report) : text.toString());
    return healthy ? 0 : 1;
  }
}
