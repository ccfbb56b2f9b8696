package dev.slipway.cli.command;

import picocli.CommandLine.Parameters;

/** The job that a command is about. */
final class JobArgument {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = JobName.class,
      description = "A SlurmJob, or job/NAME.")
  String name = "";
}
