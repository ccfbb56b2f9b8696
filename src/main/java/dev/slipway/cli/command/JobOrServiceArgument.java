package dev.slipway.cli.command;

import picocli.CommandLine.Parameters;

/** The job that a command is about, where a service's replica will do. */
final class JobOrServiceArgument {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = ServiceName.OrJob.class,
      description = "A SlurmJob, job/NAME, or service/NAME.")
  String name = "";
}
