package dev.slipway.cli;

import com.fasterxml.jackson.databind.JsonNode;

/** The values of {@code -o}. */
enum Format {
  name,
  json,
  yaml,
  wide;

  /** A document as this format has it; an object's name stands for it in the short formats. */
  String of(JsonNode document) {
    return switch (this) {
      case json -> document.toPrettyString().replaceAll("(?m)^( *\"[^\"]*\") : ", "$1: ") + "\n";
      case yaml -> Yaml.of(document);
      case name, wide -> JobName.reference(document.at("/metadata/name").asText()) + "\n";
    };
  }

  boolean isDocument() {
    return this == json || this == yaml;
  }
}
