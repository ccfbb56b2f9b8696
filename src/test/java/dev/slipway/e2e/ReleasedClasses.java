package dev.slipway.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds what the released {@code dev.slipway.api} could not read: an enum value that it does not
 * know, or a field of a SlurmCluster that uses no new feature. A SlurmJob's status may gain fields.
 * The released CRDs were generated from those classes, and so list what they know.
 */
final class ReleasedClasses {
  private static final YAMLMapper YAML = new YAMLMapper();

  private ReleasedClasses() {}

  static List<String> unknownIn(Job job) throws IOException {
    return unknown("slurmjobs", "namespaces/" + job.namespace() + "/slurmjobs/" + job.name())
        .stream()
        .filter(found -> found.contains("="))
        .toList();
  }

  static List<String> unknownInCluster(String name) throws IOException {
    return unknown("slurmclusters", "slurmclusters/" + name);
  }

  private static List<String> unknown(String plural, String path) throws IOException {
    JsonNode object = YAML.readTree(Sandbox.client().raw("/apis/slipway.dev/v1alpha1/" + path));
    JsonNode schema =
        YAML.readTree(new File("src/test/resources/released-crds", plural + ".slipway.dev.yaml"))
            .at("/spec/versions/0/schema/openAPIV3Schema/properties");
    List<String> found = new ArrayList<>();
    compare("status", object.required("status"), schema.required("status"), found);
    if (plural.equals("slurmclusters")) {
      compare("spec", object.required("spec"), schema.required("spec"), found);
    }
    return found;
  }

  private static void compare(String path, JsonNode value, JsonNode schema, List<String> found) {
    if (schema.isMissingNode()) {
      found.add(path);
    } else if (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals)) {
      found.add(path + "=" + value.asText());
    } else if (value.isArray()) {
      value.forEach(item -> compare(path + "[]", item, schema.path("items"), found));
    } else if (schema.has("properties")) {
      value.forEachEntry(
          (name, field) ->
              compare(path + "." + name, field, schema.get("properties").path(name), found));
    }
  }
}
