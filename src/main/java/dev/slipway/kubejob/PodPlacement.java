package dev.slipway.kubejob;

import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.NodeSelectorMapping;
import java.util.List;

/** A Pod's choice of nodes, as far as the site says what its labels are on Slurm. */
record PodPlacement(JobSite site, ObjectNode spec, Findings findings) {
  private static final String REQUIRED =
      "/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

  /** Comes after the resources, since a type of GPU needs a count. */
  void add(Section pod) {
    pod.ignore("tolerations", "topologySpreadConstraints", "schedulerName", "readinessGates");
    pod.ignore("priority", "priorityClassName", "preemptionPolicy");
    pod.ignoreAloud("nodeName");
    pod.take("nodeSelector")
        .forEachEntry((label, value) -> select("nodeSelector", label, List.of(value.asText())));
    JsonNode terms = pod.take("affinity").at(REQUIRED);
    // Any one term will do, so the one that the site knows best is taken.
    terms
        .valueStream()
        .map(term -> term.path("matchExpressions"))
        .min(comparingLong(rules -> rules.valueStream().filter(rule -> !isKnown(rule)).count()))
        .ifPresent(
            rules -> rules.forEach(rule -> select("nodeAffinity", label(rule), values(rule))));
  }

  private boolean isKnown(JsonNode rule) {
    return site.selector(label(rule), values(rule)).isPresent();
  }

  private static String label(JsonNode rule) {
    return rule.path("key").asText();
  }

  private static List<String> values(JsonNode rule) {
    return rule.path("operator").asText().equals("In")
        ? rule.path("values").valueStream().map(JsonNode::asText).toList()
        : List.of();
  }

  private void select(String field, String label, List<String> values) {
    NodeSelectorMapping entry = site.selector(label, values).orElse(null);
    if (entry != null) {
      apply(entry);
    } else if (!label.equals("kubernetes.io/os") || !values.contains("linux")) {
      findings.missedAnEntry = true;
      findings.ignored.add(
          "%s %s=%s, for which the SlurmCluster's nodeSelectors has no entry"
              .formatted(field, label, String.join("|", values)));
    }
  }

  private void apply(NodeSelectorMapping entry) {
    if (entry.gpuType() != null && spec.has("gpusPerNode")) {
      spec.put("gpuType", entry.gpuType());
    }
    if (entry.partition() != null) {
      spec.put("partition", entry.partition());
    }
    String constraint = entry.constraint();
    if (constraint != null) {
      spec.put(
          "constraint",
          spec.has("constraint")
              ? grouped(spec.get("constraint").asText()) + "&" + grouped(constraint)
              : constraint);
    }
  }

  private static String grouped(String constraint) {
    return constraint.contains("|") && !constraint.contains("(")
        ? "(" + constraint + ")"
        : constraint;
  }
}
