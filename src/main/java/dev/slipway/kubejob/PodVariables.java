package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.translate.References;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A container's variables. No secret is read here: a reference to one is filled in on the cluster.
 */
final class PodVariables {
  private final PodFields fields;
  private final ObjectNode target;
  private final Set<String> secrets = new HashSet<>();

  /** The values that the manifest itself gives, as they are written. */
  private final Map<String, String> known = new HashMap<>();

  PodVariables(PodFields fields, ObjectNode target) {
    this.fields = fields;
    this.target = target;
  }

  void add(Section container) {
    set("HOSTNAME", fields.job().hostname());
    if (fields.job().indexed()) {
      set("JOB_COMPLETION_INDEX", fields.job().index());
    }
    container.sections("env").forEach(this::addVariable);
    for (String field : List.of("command", "args")) {
      for (JsonNode word : container.take(field)) {
        secretIn(word.asText())
            .ifPresent(secret -> container.refuse(field, References.exposes(secret)));
      }
    }
  }

  /** Fills in those references that the manifest's own values answer. */
  String expand(String text) {
    String expanded = text;
    for (String name : References.in(text).filter(known::containsKey).toList()) {
      expanded = expanded.replace("$(" + name + ")", known.get(name));
    }
    return expanded;
  }

  private void addVariable(Section variable) {
    String name = variable.text("name");
    String value = variable.text("value");
    Section from = variable.section("valueFrom");
    if (from.has("secretKeyRef") || secretIn(value).isPresent()) {
      secrets.add(name);
    } else {
      secrets.remove(name);
    }
    if (from.has("secretKeyRef") || from.has("configMapKeyRef")) {
      known.remove(name);
      from.copy(
          target.withArray("env").addObject().put("name", name).putObject("valueFrom"),
          "secretKeyRef",
          "configMapKeyRef");
    } else if (from.has("fieldRef") || from.has("resourceFieldRef")) {
      set(name, fields.valueOf(from));
    } else {
      set(name, value);
    }
  }

  private Optional<String> secretIn(String text) {
    return References.in(text).filter(secrets::contains).findFirst();
  }

  private void set(String name, String value) {
    known.put(name, expand(value));
    ObjectNode variable = target.withArray("env").addObject().put("name", name).put("value", value);
    if (value.contains("$(") || value.contains("$$")) {
      variable.put("substitute", true);
    }
  }
}
