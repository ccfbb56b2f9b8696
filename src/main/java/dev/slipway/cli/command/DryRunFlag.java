package dev.slipway.cli.command;

import picocli.CommandLine.Option;

/** kubectl's {@code --dry-run}. */
final class DryRunFlag {
  enum Where {
    none,
    client,
    server
  }

  @Option(
      names = "--dry-run",
      arity = "0..1",
      fallbackValue = "client",
      paramLabel = "WHERE",
      description = "client or server: create nothing.")
  Where where = Where.none;

  boolean isSet() {
    return where != Where.none;
  }
}
