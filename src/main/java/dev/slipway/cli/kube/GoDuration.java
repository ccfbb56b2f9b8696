package dev.slipway.cli.kube;

import dev.slipway.slurm.TimeLimit;
import java.time.Duration;
import picocli.CommandLine;

/** Reads kubectl's durations: 30s, 5m, 1h30m, or a bare number of seconds. */
public final class GoDuration implements CommandLine.ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    if (text.matches("\\d{1,9}ms")) {
      return Duration.ofMillis(Long.parseLong(text.replace("ms", "")));
    }
    if (!text.matches("\\d{1,9}|(\\d{1,6}(\\.\\d+)?[dhms])+")) {
      throw new CommandLine.TypeConversionException(
          "\"" + text + "\" is not a duration: write 30s, 5m or 1h30m");
    }
    return Duration.ofSeconds(TimeLimit.parse(text.matches("\\d+") ? text + "s" : text).seconds());
  }
}
