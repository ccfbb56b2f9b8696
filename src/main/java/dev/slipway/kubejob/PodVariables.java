package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.translate.LateVariables;
import dev.slipway.translate.References;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A container's variables. No secret is read here: a reference to one is filled in on the cluster.
 */
final class PodVariables {
  private static final String INDEX = "$(SLURM_ARRAY_TASK_ID)";
  private static final String INDEX_KEY = "batch.kubernetes.io/job-completion-index";
  private static final Pattern ENTRY = Pattern.compile("metadata\\.(labels|annotations)\\['(.*)']");

  private final BatchJob job;
  private final PodResources resources;
  private final ObjectNode spec;
  private final Set<String> secrets = new HashSet<>();

  PodVariables(BatchJob job, PodResources resources, ObjectNode spec) {
    this.job = job;
    this.resources = resources;
    this.spec = spec;
  }

  void add(Section container) {
    if (job.indexed()) {
      set("JOB_COMPLETION_INDEX", INDEX);
    }
    container.sections("env").forEach(this::addVariable);
    for (String field : List.of("command", "args")) {
      for (JsonNode word : container.take(field)) {
        Optional<String> secret = secretIn(word.asText());
        if (secret.isPresent()) {
          throw container.unsupported(field, References.exposes(secret.get()));
        }
      }
    }
  }

  private void addVariable(Section variable) {
    String name = variable.text("name");
    if (LateVariables.isSetByTheInit(name)) {
      throw variable.unsupported(
          "name",
          name
              + " is set for every task from its place in Slurm's step; remove it, or choose another name");
    }
    String value = variable.text("value");
    Section from = variable.section("valueFrom");
    if (from.has("secretKeyRef") || secretIn(value).isPresent()) {
      secrets.add(name);
    } else {
      secrets.remove(name);
    }
    if (from.has("secretKeyRef") || from.has("configMapKeyRef")) {
      from.copy(
          spec.withArray("env").addObject().put("name", name).putObject("valueFrom"),
          "secretKeyRef",
          "configMapKeyRef");
    } else if (from.has("fieldRef")) {
      set(name, field(from.section("fieldRef")));
    } else if (from.has("resourceFieldRef")) {
      set(name, resources.valueOf(from.section("resourceFieldRef")));
    } else {
      set(name, value);
    }
  }

  private Optional<String> secretIn(String text) {
    return References.in(text).filter(secrets::contains).findFirst();
  }

  /**
   * A field of the Pod that there would have been, as a value in which $(NAME) is yet to be filled
   * in.
   */
  private String field(Section reference) {
    reference.ignore("apiVersion");
    String path = reference.text("fieldPath");
    Matcher entry = ENTRY.matcher(path);
    if (entry.matches()) {
      ObjectMeta pod = JobTranslation.template(job);
      Map<String, String> entries =
          entry.group(1).equals("labels") ? pod.getLabels() : pod.getAnnotations();
      return job.indexed() && entry.group(2).equals(INDEX_KEY)
          ? INDEX
          : entries.getOrDefault(entry.group(2), "").replace("$", "$$");
    }
    String element = job.isArray() ? "-" + INDEX : "";
    return switch (path) {
      case "metadata.name" -> job.name() + element;
      case "metadata.uid" -> job.uid() + element;
      case "metadata.namespace" -> job.object().getMetadata().getNamespace();
      case "spec.nodeName" -> "$(SLURMD_NODENAME)";
      default -> throw reference.unsupported("fieldPath", "there is no Pod, and so no " + path);
    };
  }

  private void set(String name, String value) {
    ObjectNode variable = spec.withArray("env").addObject().put("name", name).put("value", value);
    if (value.contains("$(") || value.contains("$$")) {
      variable.put("substitute", true);
    }
  }
}
