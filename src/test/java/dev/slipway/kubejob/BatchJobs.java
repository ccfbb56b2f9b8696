package dev.slipway.kubejob;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.UncheckedIOException;

/** Jobs for tests, from fields in YAML's flow style. */
final class BatchJobs {
  static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();

  private BatchJobs() {}

  static JsonNode yaml(String fields) {
    try {
      return new YAMLMapper().readTree("{" + fields + "}");
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static BatchJob job(String spec, String pod, String container) {
    ObjectNode job =
        (ObjectNode) yaml("metadata: {namespace: lab, name: train, uid: u1}, spec: {" + spec + "}");
    job.withObject("/spec/template").set("metadata", yaml("labels: {team: a$b}"));
    ObjectNode podSpec = job.withObject("/spec/template/spec").setAll((ObjectNode) yaml(pod));
    podSpec
        .withArray("containers")
        .insertObject(0)
        .put("name", "main")
        .put("image", "busybox")
        .setAll((ObjectNode) yaml(container));
    return new BatchJob(FABRIC8.convertValue(job, Job.class));
  }
}
