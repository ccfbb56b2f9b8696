package dev.slipway.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.api.SlurmServiceSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** The SlurmJob of a replica. */
public final class ReplicaManifest {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
          .build();

  /** What a job takes over from its service. */
  private static final List<String> INHERITED_LABELS = List.of("kueue.x-k8s.io/queue-name");

  private ReplicaManifest() {}

  public static String revision(SlurmService service) {
    try {
      return DigestUtils.sha256Hex(JSON.writeValueAsBytes(service.getSpec().template()))
          .substring(0, 10);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The template that an earlier job was made from, less what has been added to it since. */
  public static SlurmServiceSpec.Template templateOf(SlurmJob job) {
    Map<String, String> annotations = new HashMap<>(job.getMetadata().getAnnotations());
    annotations.keySet().removeIf(key -> key.startsWith(SlurmJob.GROUP + "/"));
    return new SlurmServiceSpec.Template(
        new SlurmServiceSpec.Marks(job.getMetadata().getLabels(), annotations),
        JSON.<ObjectNode>valueToTree(job.getSpec()).without("suspend"));
  }

  public static JsonNode of(
      SlurmService service, Move.Submit move, SlurmServiceSpec.Template template) {
    ObjectMeta owner = service.getMetadata();
    SlurmServiceSpec.Marks marks =
        requireNonNullElse(template.metadata(), new SlurmServiceSpec.Marks(Map.of(), Map.of()));
    Map<String, String> labels = new TreeMap<>(owner.getLabels());
    labels.keySet().retainAll(INHERITED_LABELS);
    labels.putAll(marks.labels());
    labels.put(SlurmService.LABEL, owner.getName());
    labels.put(SlurmService.REVISION, move.revision());
    Map<String, String> annotations = new TreeMap<>(marks.annotations());
    annotations.compute(SlurmJob.SUBMITTER, (key, forged) -> owner.getAnnotations().get(key));
    ObjectMeta metadata =
        new ObjectMetaBuilder()
            .withName("%s-%.5s-%d".formatted(owner.getName(), owner.getUid(), move.number()))
            .withLabels(labels)
            .withAnnotations(annotations)
            .withOwnerReferences(ownedBy(service))
            .build();
    ObjectNode job = JSON.createObjectNode();
    job.put("apiVersion", HasMetadata.getApiVersion(SlurmJob.class)).put("kind", "SlurmJob");
    job.set("metadata", JSON.valueToTree(metadata));
    return job.set("spec", template.spec());
  }

  public static OwnerReference ownedBy(SlurmService service) {
    ObjectMeta owner = service.getMetadata();
    return new OwnerReference(
        service.getApiVersion(), true, true, service.getKind(), owner.getName(), owner.getUid());
  }
}
