package dev.slipway.cli;

import dev.slipway.api.SlurmJob;
import picocli.CommandLine;

/** Reads a job's name, which may be spelt as kubectl prints it: slurmjob.slipway.dev/NAME. */
final class JobName implements CommandLine.ITypeConverter<String> {
  @Override
  public String convert(String text) {
    String name = text.replaceFirst("(?i)^(sj|slurmjobs?)(\\.slipway\\.dev)?/", "");
    if (!name.matches("[a-z0-9][a-z0-9.-]*")) {
      throw new CommandLine.TypeConversionException(
          "\"" + text + "\" is not a SlurmJob's name: see kubectl get slurmjobs");
    }
    return name;
  }

  static String reference(String name) {
    return "slurmjob." + SlurmJob.GROUP + "/" + name;
  }
}
