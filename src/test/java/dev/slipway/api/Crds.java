package dev.slipway.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Generates a CRD from its class, and adds what Fabric8's annotations cannot say. */
final class Crds {
  static final YAMLMapper YAML =
      YAMLMapper.builder()
          .enable(com.fasterxml.jackson.dataformat.yaml.YAMLGenerator.Feature.MINIMIZE_QUOTES)
          .disable(com.fasterxml.jackson.dataformat.yaml.YAMLGenerator.Feature.SPLIT_LINES)
          .build();

  private static final Set<String> MUTABLE =
      Set.of(
          "suspend",
          "ttlSecondsAfterFinished",
          "timeLimit",
          "partition",
          "qos",
          "array",
          "cluster");

  private Crds() {}

  static ObjectNode slurmJob(Path scratch) throws IOException {
    ObjectNode crd =
        generate(
            SlurmJob.class,
            SlurmJobSpec.class,
            "A workload to run once on a Slurm cluster.",
            scratch);
    ObjectNode spec = schema(crd).withObject("/properties/spec");
    List<String> fixed =
        spec.get("properties")
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> !MUTABLE.contains(name))
            .toList();
    // On the parent, because a rule on a field is skipped when that field is added or removed. And
    // one rule with a way out, because the API server runs it for each write of the status too: a
    // rule for each field was a third of its work.
    spec.withArray("x-kubernetes-validations")
        .addObject()
        .put(
            "rule",
            fixed.stream().map(Crds::unchanged).collect(joining(" && ", "self == oldSelf || ", "")))
        .put(
            "message",
            "only suspend, ttlSecondsAfterFinished, timeLimit, partition, qos and array.maxRunning may change")
        .put(
            "messageExpression",
            fixed.stream()
                .map(
                    name ->
                        "!%s ? '%s is immutable: delete the job and apply it again, or give it a new name' : "
                            .formatted(unchanged(name), name))
                .collect(joining("", "", "''")));
    relax(
        spec,
        "array",
        "has(self.array) && has(oldSelf.array) && "
            + unchanged("array.indices")
            + " && "
            + unchanged("array.matrix"),
        "array is immutable, but for its maxRunning: make a new job for other elements");
    relax(
        schema(crd),
        "spec.cluster",
        "!has(oldSelf.spec.cluster) && !(has(oldSelf.status) && has(oldSelf.status.directory))",
        "spec.cluster is immutable once it is set or the job is staged: make a new job for another cluster");
    return crd;
  }

  /** Lets a field change only where a condition holds. */
  private static void relax(ObjectNode parent, String field, String condition, String message) {
    require(parent, unchanged(field) + " || (" + condition + ")", message);
  }

  private static String unchanged(String field) {
    return "(has(self.%1$s) ? has(oldSelf.%1$s) && self.%1$s == oldSelf.%1$s : !has(oldSelf.%1$s))"
        .formatted(field);
  }

  static ObjectNode slurmCluster(Path scratch) throws IOException {
    return generate(
        SlurmCluster.class,
        SlurmClusterSpec.class,
        "A Slurm cluster, and which namespaces may use it as which account.",
        scratch);
  }

  static ObjectNode slurmService(ObjectNode slurmJob, Path scratch) throws IOException {
    ObjectNode crd =
        generate(
            SlurmService.class,
            SlurmServiceSpec.class,
            "A server that Slurm jobs keep running, behind a Service of the same name.",
            scratch);
    ObjectNode template = schema(crd).withObject("/properties/spec/properties/template/properties");
    ObjectNode job = schema(slurmJob).withObject("/properties/spec").deepCopy();
    job.set("description", template.at("/spec/description"));
    for (JsonNode rules : job.findValues("x-kubernetes-validations")) {
      ((ArrayNode) rules).removeIf(rule -> rule.get("rule").asText().contains("oldSelf"));
    }
    for (String field :
        List.of("script", "array", "allocation", "reserve", "pod", "ttlSecondsAfterFinished")) {
      require(job, "!has(self.%s)".formatted(field), field + " is not for a service's replica");
    }
    require(job, "!has(self.suspend) || !self.suspend", "to stop a service, set replicas to 0");
    template.set("spec", job);
    require(
        schema(crd),
        "self.metadata.name.matches('^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$')",
        "the name is its Service's too: up to 63 letters, digits and dashes, with a letter first");
    crd.withObject("/spec/versions/0/subresources/scale")
        .put("specReplicasPath", ".spec.replicas")
        .put("statusReplicasPath", ".status.replicas")
        .put("labelSelectorPath", ".status.selector");
    return crd;
  }

  static ObjectNode slurmLogin(Path scratch) throws IOException {
    return generate(
        SlurmLogin.class,
        SlurmLoginSpec.class,
        "A namespace's own account on the SlurmCluster of the same name.",
        scratch);
  }

  private static void require(ObjectNode object, String rule, String message) {
    object
        .withArray("x-kubernetes-validations")
        .addObject()
        .put("rule", rule)
        .put("message", message);
  }

  static ObjectNode schema(ObjectNode crd) {
    return (ObjectNode) crd.at("/spec/versions/0/schema/openAPIV3Schema");
  }

  private static ObjectNode generate(
      Class<? extends HasMetadata> kind, Class<?> spec, String description, Path scratch)
      throws IOException {
    new CRDGenerator().customResourceClasses(kind).inOutputDir(scratch.toFile()).generate();
    Path file = scratch.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml");
    ObjectNode crd = (ObjectNode) YAML.readTree(file.toFile());
    ObjectNode schema = schema(crd).put("description", description);
    schema.withArray("required").add("spec");
    refine(spec, schema.withObject("/properties/spec").put("description", "What is wanted."));
    ObjectNode status =
        schema.withObject("/properties/status").put("description", "What the operator found.");
    status.putObject("default").put("observedGeneration", -1);
    status
        .withObject("/properties/conditions")
        .put("x-kubernetes-list-type", "map")
        .putArray("x-kubernetes-list-map-keys")
        .add("type");
    status
        .withObject("/properties/conditions/items")
        .putArray("required")
        .add("type")
        .add("status");
    orderColumns(kind, (ArrayNode) crd.at("/spec/versions/0/additionalPrinterColumns"));
    return crd;
  }

  /** Applies the two annotations that the generator does not know. */
  private static void refine(Type type, JsonNode schema) {
    if (type instanceof ParameterizedType list) {
      refine(list.getActualTypeArguments()[0], schema.path("items"));
    } else if (type instanceof Class<?> value && value.isRecord()) {
      for (RecordComponent field : value.getRecordComponents()) {
        JsonNode property = schema.path("properties").path(field.getName());
        if (field.getAccessor().isAnnotationPresent(NumberOrText.class)) {
          ((ObjectNode) property)
              .put("x-kubernetes-int-or-string", true)
              .put("minimum", 0)
              .remove("type");
        }
        refine(field.getGenericType(), property);
        if (field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
          ObjectNode siblings = (ObjectNode) schema.get("properties");
          siblings.remove(field.getName());
          siblings.setAll((ObjectNode) property.get("properties"));
        }
      }
    }
  }

  /** The generator sorts columns by path; kubectl should show them as they are declared. */
  private static void orderColumns(Class<?> kind, ArrayNode columns) {
    Map<String, JsonNode> byName = new HashMap<>();
    columns.forEach(column -> byName.put(column.get("name").asText(), column));
    columns.removeAll();
    for (AdditionalPrinterColumn column :
        kind.getAnnotationsByType(AdditionalPrinterColumn.class)) {
      columns.add(byName.get(column.name()));
    }
  }
}
