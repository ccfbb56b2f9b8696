package dev.slipway.kubejob;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SlurmJob fields that a Job's annotation lays over its translation. */
final class SpecAnnotation {
  private static final String FIELD = "the annotation " + BatchJob.SPEC;
  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /** Fields that the Job itself decides, and by which of its own. */
  private static final Map<String, String> THE_JOBS =
      Map.of(
          "suspend", "suspend",
          "managedBy", "managedBy",
          "ttlSecondsAfterFinished", "ttlSecondsAfterFinished",
          "array", "completions and parallelism");

  /** Lists that are added to, so that the Pod's entries are not lost. */
  private static final Set<String> EXTENDED =
      Set.of("env", "envFrom", "files", "mounts", "scratch", "imagePullSecrets");

  /** A field that takes the place of others that the translation may have set. */
  private static final Map<String, List<String>> REPLACES =
      Map.of(
          "memoryPerCpu", List.of("memoryPerNode"),
          "memoryPerGpu", List.of("memoryPerNode"),
          "gpusPerTask", List.of("gpusPerNode"),
          "roles", List.of("command", "args"),
          "source", List.of("imageWorkingDir"));

  private SpecAnnotation() {}

  static @Nullable String cluster(@Nullable String annotation) {
    try {
      return parse(requireNonNullElse(annotation, "")).path("cluster").textValue();
    } catch (Unsupported e) {
      // The translation tells of that.
      return null;
    }
  }

  /** Changes the spec. A field that is null is removed. */
  static void over(ObjectNode spec, @Nullable String annotation) {
    JsonNode fields = parse(requireNonNullElse(annotation, ""));
    fields
        .fieldNames()
        .forEachRemaining(name -> spec.remove(REPLACES.getOrDefault(name, List.of())));
    if (fields.path("image").isNull()) {
      spec.remove(List.of("imageWorkingDir", "pod"));
    }
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      if (THE_JOBS.containsKey(name)) {
        throw new Unsupported(
            FIELD, "it may not set " + name + "; use the Job's own " + THE_JOBS.get(name));
      } else if (value.isNull()) {
        spec.remove(name);
      } else if (EXTENDED.contains(name) && value instanceof ArrayNode more) {
        spec.withArray(name).addAll(more);
      } else if (spec.get(name) instanceof ObjectNode own && value instanceof ObjectNode more) {
        own.setAll(more);
      } else {
        spec.set(name, value);
      }
    }
  }

  private static JsonNode parse(String text) {
    JsonNode fields;
    try {
      fields = YAML.readTree(text);
    } catch (JsonProcessingException e) {
      throw new Unsupported(
          FIELD, "it is not YAML: " + e.getOriginalMessage().replaceAll("\\s+", " "));
    }
    if (!fields.isObject() && !fields.isMissingNode()) {
      throw new Unsupported(FIELD, "it must hold fields of a SlurmJob, as in \"partition: gpu\"");
    }
    return fields;
  }
}
