package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.ManifestFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Print the command line and the files that a job would be submitted with.",
    footer = "  kubectl slurm render -f train.yaml")
public final class RenderCommand implements Callable<Integer> {
  @Mixin ManifestFile file = new ManifestFile();

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    for (Manifest manifest : file.read(connection)) {
      JsonNode rendering = manifest.check("render");
      output.print(rendering, text(rendering));
    }
    return 0;
  }

  private static String text(JsonNode rendering) {
    List<String> words = new ArrayList<>();
    rendering.path("command").forEach(word -> words.add(quoted(word.asText())));
    StringBuilder text = new StringBuilder(String.join(" ", words)).append('\n');
    for (Map.Entry<String, JsonNode> file : rendering.path("files").properties()) {
      String content = file.getValue().asText();
      text.append("\n==> ").append(file.getKey()).append(" <==\n").append(content);
      text.append(content.endsWith("\n") ? "" : "\n");
    }
    return text.toString();
  }

  private static String quoted(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
