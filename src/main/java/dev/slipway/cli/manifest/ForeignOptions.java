package dev.slipway.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import java.io.IOException;
import java.util.List;

/** An option that sbatch does not have is a site's own, or is mistyped. Only the site can tell. */
public final class ForeignOptions {
  private ForeignOptions() {}

  /** Only such an option is read both alone and with a separate value. */
  public static boolean isForeign(SbatchOption option) {
    try {
      SbatchOptions.parse(List.of("--" + option.name(), "value", "--" + option.name()));
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** Throws if the site's sbatch refuses one of them. Other faults are for the job to report. */
  public static void confirm(List<SbatchOption> foreign, Manifest manifest) throws IOException {
    if (foreign.isEmpty()) {
      return;
    }
    JsonNode answer = manifest.check("test");
    String message = answer.path("message").asText();
    for (SbatchOption option : foreign) {
      if (!answer.path("accepted").asBoolean() && message.contains("--" + option.name())) {
        throw new PluginException(
            "--%s is no option of this command, and the site's sbatch refuses it: %s"
                .formatted(option.name(), message.lines().findFirst().orElse("")));
      }
    }
  }
}
