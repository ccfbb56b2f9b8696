package dev.slipway.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes the CRDs' field help as Markdown tables. */
final class FieldReference {
  /** Kubernetes' own types, and a template's job, whose fields are described elsewhere. */
  private static final Set<String> STANDARD = Set.of("conditions", "namespaceSelector", "spec");

  private static final Set<String> LIKE_A_JOB = Set.of("defaults", "overrides");

  private FieldReference() {}

  static String of(List<ObjectNode> crds) {
    StringBuilder page =
        new StringBuilder(
            "# Field reference\n\nGenerated from the resource classes. `kubectl explain` gives the same text.\n");
    for (ObjectNode crd : crds) {
      Map<JsonNode, String> described = new HashMap<>();
      for (String part : List.of("spec", "status")) {
        page.append(
            "\n## %s %s\n\n| Field | Type | Meaning |\n|---|---|---|\n"
                .formatted(crd.at("/spec/names/kind").asText(), part));
        JsonNode schema = Crds.schema(crd).at("/properties/" + part);
        // What several fields share is described under the one at the top, where it is looked for.
        for (Map.Entry<String, JsonNode> top : schema.path("properties").properties()) {
          described.putIfAbsent(fields(top.getValue()), path("", top));
        }
        rows("", schema, page, described);
      }
    }
    return page.toString();
  }

  private static void rows(
      String prefix, JsonNode object, StringBuilder page, Map<JsonNode, String> described) {
    for (Map.Entry<String, JsonNode> entry : object.path("properties").properties()) {
      String name = entry.getKey();
      JsonNode field = entry.getValue();
      boolean required =
          object.path("required").valueStream().anyMatch(n -> n.asText().equals(name));
      String path = path(prefix, entry);
      String elsewhere =
          LIKE_A_JOB.contains(name)
              ? " Takes the SlurmJob fields that are asked of Slurm, and `setup`."
              : Optional.of(fields(field))
                  .filter(fields -> !fields.isMissingNode() && !STANDARD.contains(name))
                  .map(fields -> described.putIfAbsent(fields, path))
                  .filter(first -> !first.equals(path))
                  .map(" Has the fields of `%s`."::formatted)
                  .orElse("");
      page.append(
          "| `%s%s` | %s%s | %s%s |\n"
              .formatted(
                  prefix,
                  name,
                  type(field),
                  required ? ", required" : "",
                  field.path("description").asText(),
                  elsewhere));
      if (!STANDARD.contains(name) && elsewhere.isEmpty()) {
        rows(path + ".", item(field), page, described);
      }
    }
  }

  private static String path(String prefix, Map.Entry<String, JsonNode> field) {
    return prefix + field.getKey() + (field.getValue().has("items") ? "[]" : "");
  }

  private static JsonNode item(JsonNode field) {
    return field.has("items") ? field.get("items") : field;
  }

  private static JsonNode fields(JsonNode field) {
    return item(field).path("properties");
  }

  private static String type(JsonNode field) {
    if (field.has("items")) {
      return "list of " + type(field.get("items"));
    }
    if (field.has("enum")) {
      return field.get("enum").valueStream().map(JsonNode::asText).collect(joining(" / "));
    }
    return field.path("type").asText("number or string");
  }
}
