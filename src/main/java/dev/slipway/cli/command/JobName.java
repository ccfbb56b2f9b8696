package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.SlurmJob;
import picocli.CommandLine;

/**
 * Reads a job's name, which may be spelt as kubectl prints it: slurmjob.slipway.dev/NAME, or
 * job/NAME.
 */
public final class JobName implements CommandLine.ITypeConverter<String> {
  /** What comes before the name of a Kubernetes Job, whose SlurmJob has the same name. */
  static final String BATCH_KIND = "jobs?(\\.v1)?(\\.batch)?/";

  public static final String KIND = "((sj|slurmjobs?)(\\.slipway\\.dev)?/|" + BATCH_KIND + ")";

  @Override
  public String convert(String text) {
    String name = text.replaceFirst("(?i)^" + KIND, "");
    if (!name.matches("[a-z0-9][a-z0-9.-]*")) {
      throw new CommandLine.TypeConversionException(
          "\"" + text + "\" is not a SlurmJob's name: see kubectl get slurmjobs");
    }
    return name;
  }

  /** The operator's answer to a request, as a line about the job. */
  static String withMessage(String name, JsonNode answer) {
    return reference(name) + " " + answer.path("message").asText();
  }

  public static String reference(String name) {
    return "slurmjob." + SlurmJob.GROUP + "/" + name;
  }
}
