package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.ManifestFile;
import dev.slipway.cli.terminal.Console;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Ask the site whether it would accept a job, and when it would start.",
    footer = "  kubectl slurm check -f train.yaml && kubectl apply -f train.yaml")
public final class CheckCommand implements Callable<Integer> {
  @Mixin ManifestFile file = new ManifestFile();

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    int worst = 0;
    for (Manifest manifest : file.read(connection)) {
      worst = Math.max(worst, report(manifest.check("test"), output));
    }
    return worst;
  }

  /** Prints the answer to a check, and returns the exit code that goes with it. */
  static int report(JsonNode answer, ReportFormat output) {
    boolean accepted = answer.path("accepted").asBoolean();
    output.print(
        answer,
        "%s would be %s: %s\n"
            .formatted(
                JobName.reference(answer.path("name").asText()),
                Console.goodOrBad(accepted ? "accepted" : "refused", accepted),
                answer.path("message").asText()));
    return accepted ? 0 : 1;
  }
}
