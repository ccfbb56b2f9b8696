package dev.slipway.cli.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Reads a sweep's values as they are typed. */
final class SweepValues {
  private static final String OPENING = "([{'\"";
  private static final String CLOSING = ")]}'\"";

  private SweepValues() {}

  /** At commas, but for those inside brackets or quotes, as Hydra does. A value keeps these. */
  static List<String> split(String text) {
    List<String> values = new ArrayList<>();
    Deque<Character> awaited = new ArrayDeque<>();
    int start = 0;
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      char innermost = awaited.isEmpty() ? 0 : awaited.element();
      boolean quoted = innermost == '\'' || innermost == '"';
      if (next == innermost) {
        awaited.pop();
      } else if (!quoted && OPENING.indexOf(next) >= 0) {
        awaited.push(CLOSING.charAt(OPENING.indexOf(next)));
      } else if (next == ',' && awaited.isEmpty()) {
        values.add(text.substring(start, at));
        start = at + 1;
      }
    }
    if (!awaited.isEmpty()) {
      throw new IllegalArgumentException(
          "--sweep: %s lacks a closing %s; give such values in the manifest's array.matrix"
              .formatted(text, awaited.element()));
    }
    values.add(text.substring(start));
    return values;
  }

  /** Numbers stay as they were typed, and a list becomes its text, such as [64,64]. */
  static List<ObjectNode> combinations(String text, String file) {
    List<JsonNode> documents = Documents.readYamlAsTyped(text, file);
    JsonNode list = documents.size() == 1 ? documents.get(0) : Documents.object();
    if (!list.isArray() || list.isEmpty() || !list.valueStream().allMatch(JsonNode::isObject)) {
      throw new IllegalArgumentException(
          file + ": write one list, with an item such as {LR: 0.1, DEPTH: 2} for each element");
    }
    List<ObjectNode> combinations = new ArrayList<>();
    for (JsonNode item : list) {
      ObjectNode variables = Documents.object();
      item.forEachEntry((name, value) -> variables.put(name, text(value)));
      combinations.add(variables);
    }
    return combinations;
  }

  private static String text(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(SweepValues::text).collect(joining(",", "[", "]"));
    }
    return value.isObject()
        ? value
            .propertyStream()
            .map(one -> one.getKey() + ":" + text(one.getValue()))
            .collect(joining(",", "{", "}"))
        : value.asText("");
  }
}
