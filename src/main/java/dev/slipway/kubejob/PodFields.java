package dev.slipway.kubejob;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the downward API would say of the Pod that there would have been. In each value $(NAME) is
 * yet to be filled in, and $ is doubled.
 */
record PodFields(BatchJob job, PodResources resources) {
  private static final String INDEX_KEY = "batch.kubernetes.io/job-completion-index";
  private static final Pattern ENTRY = Pattern.compile("metadata\\.(labels|annotations)\\['(.*)']");

  /** The value of what has a fieldRef or a resourceFieldRef. */
  String valueOf(Section source) {
    return source.has("fieldRef")
        ? field(source.section("fieldRef"))
        : resources.valueOf(source.section("resourceFieldRef"));
  }

  private String field(Section reference) {
    reference.ignore("apiVersion");
    String path = reference.text("fieldPath");
    Matcher entry = ENTRY.matcher(path);
    if (entry.matches()) {
      return entries(entry.group(1)).getOrDefault(entry.group(2), "");
    }
    return switch (path) {
      case "metadata.name" -> job.name() + job.indexSuffix();
      case "metadata.uid" -> job.uid() + job.indexSuffix();
      case "metadata.namespace" -> job.object().getMetadata().getNamespace();
      case "metadata.labels", "metadata.annotations" ->
          entries(path.substring("metadata.".length())).entrySet().stream()
              .map(one -> one.getKey() + "=" + new TextNode(one.getValue()))
              .collect(joining("\n"));
      case "spec.nodeName" -> "$(SLURMD_NODENAME)";
      case "spec.serviceAccountName" ->
          requireNonNullElse(job.pod().getServiceAccountName(), "default");
      case "status.podIP", "status.podIPs", "status.hostIP", "status.hostIPs" ->
          "$(SLIPWAY_NODE_IP)";
      default -> {
        reference.refuse("fieldPath", "there is no Pod, and so no " + path);
        yield "";
      }
    };
  }

  private Map<String, String> entries(String kind) {
    ObjectMeta pod = job.podMetadata();
    Map<String, String> entries =
        new TreeMap<>(kind.equals("labels") ? pod.getLabels() : pod.getAnnotations());
    entries.replaceAll((key, value) -> value.replace("$", "$$"));
    if (job.indexed()) {
      entries.put(INDEX_KEY, job.index());
    }
    return entries;
  }
}
