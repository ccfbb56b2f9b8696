package dev.slipway.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.command.JobName;
import dev.slipway.cli.manifest.Yaml;

/** The values of {@code -o}. */
public enum Format {
  name,
  json,
  yaml,
  wide;

  /** A document as this format has it; an object's name stands for it in the short formats. */
  public String of(JsonNode document) {
    return switch (this) {
      case json -> document.toPrettyString().replaceAll("(?m)^( *\"[^\"]*\") : ", "$1: ") + "\n";
      case yaml -> Yaml.of(document);
      case name, wide -> JobName.reference(document.at("/metadata/name").asText()) + "\n";
    };
  }

  public boolean isDocument() {
    return this == json || this == yaml;
  }
}
