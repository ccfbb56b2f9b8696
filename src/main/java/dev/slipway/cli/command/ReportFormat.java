package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import picocli.CommandLine.Option;

/**
 * The {@code -o} of a command that prints a report for people, unless it is asked for a document.
 */
final class ReportFormat {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml.")
  Format format = Format.wide;

  void print(JsonNode document, String forPeople) {
    Console.print(format.isDocument() ? format.of(document) : forPeople);
  }
}
