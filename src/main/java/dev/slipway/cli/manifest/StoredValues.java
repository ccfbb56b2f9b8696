package dev.slipway.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Values that must not be in Kubernetes. They go to the account's secrets before the job is
 * created, and its manifest has only a random name for them.
 */
public final class StoredValues {
  private final String reference = UUID.randomUUID().toString();
  private final ObjectNode values = Documents.object();

  /** Returns the entry of {@code spec.env} that stands for the value. */
  public ObjectNode add(String name, String value) {
    values.put(name, value);
    ObjectNode variable = Documents.object().put("name", name);
    variable.putObject("valueFrom").putObject("storedRef").put("name", reference).put("key", name);
    return variable;
  }

  /** A job's values are gone once it has started, so another run takes them from here again. */
  public void renew(JsonNode spec, Map<String, String> here) {
    List<String> lacking = new ArrayList<>();
    for (JsonNode variable : spec.path("env")) {
      String name = variable.path("name").asText();
      if (isStored(variable) && !values.has(name)) {
        String value = here.get(name);
        if (value == null) {
          lacking.add(name);
        } else {
          ((ObjectNode) variable).setAll(add(name, value));
        }
      }
    }
    if (!lacking.isEmpty()) {
      throw new PluginException(
          "the job takes %s from your environment, and this one lacks it: set it, or give --env NAME=VALUE"
              .formatted(String.join(", ", lacking)));
    }
  }

  /** Creates the job, once its values are on its cluster. A dry run stores nothing. */
  public JsonNode create(Jobs jobs, JsonNode job, boolean dryRun) throws IOException {
    if (!values.isEmpty() && !dryRun) {
      Query query =
          new Query().with("name", reference).with("cluster", job.at("/spec/cluster").textValue());
      jobs.ask(Subresource.NO_JOB, Subresource.VALUES, query, values);
    }
    return jobs.create(job, dryRun);
  }

  static List<String> names(JsonNode spec) {
    return spec.path("env")
        .valueStream()
        .filter(StoredValues::isStored)
        .map(variable -> variable.path("name").asText())
        .toList();
  }

  static void refuseIn(List<String> command, String name) {
    if (command.stream().anyMatch(word -> word.contains("$(" + name + ")"))) {
      throw new IllegalArgumentException(
          ("$(%1$s) would put its value on a command line, where other users can read it: read the"
                  + " variable in the program, or type --env %1$s=VALUE if it is no secret")
              .formatted(name));
    }
  }

  private static boolean isStored(JsonNode variable) {
    return variable.path("valueFrom").has("storedRef");
  }
}
