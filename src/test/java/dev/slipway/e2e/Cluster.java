package dev.slipway.e2e;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterStatus;
import dev.slipway.api.SlurmJob;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/**
 * A further SlurmCluster on the sandbox's Slurm, with a namespace of the same name that uses it.
 */
record Cluster(String name) implements AutoCloseable {

  /** The sandbox's own spec, for usera alone, with these fields laid over it. */
  static Cluster with(String stem, String fields) {
    Cluster cluster = new Cluster(Job.unique(stem));
    Sandbox.client()
        .resource(
            new NamespaceBuilder()
                .withNewMetadata()
                .withName(cluster.name)
                .addToLabels("team", cluster.name)
                .endMetadata()
                .build())
        .create();
    try {
      YAMLMapper yaml = new YAMLMapper();
      ObjectNode spec =
          (ObjectNode)
              yaml.readTree(
                      Sandbox.client().raw("/apis/slipway.dev/v1alpha1/slurmclusters/sandbox"))
                  .get("spec");
      spec.set(
          "access",
          yaml.readTree(
              "[{namespaceSelector: {matchLabels: {team: "
                  + cluster.name
                  + "}}, user: usera, secretName: usera-login}]"));
      spec.setAll(
          (ObjectNode)
              yaml.readTree(
                  fields
                      .replace("NAMESPACE", cluster.name)
                      .replace("KNOWN_HOSTS", spec.at("/ssh/knownHosts").toString())));
      spec.properties().removeIf(field -> field.getValue().isNull());
      Sandbox.client()
          .raw(
              "/apis/slipway.dev/v1alpha1/slurmclusters",
              "POST",
              "{\"apiVersion\": \"slipway.dev/v1alpha1\", \"kind\": \"SlurmCluster\", \"metadata\": {\"name\": \"%s\"}, \"spec\": %s}"
                  .formatted(cluster.name, spec));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    return cluster;
  }

  Job run(String stem, String spec) {
    return Job.named(stem).in(name).create(spec);
  }

  /** Waits until the Ready condition has this reason. */
  SlurmClusterStatus shows(String reason) {
    return Job.until(
            name + " shows " + reason,
            () ->
                Optional.ofNullable(
                    Sandbox.client()
                        .resources(SlurmCluster.class)
                        .withName(name)
                        .require()
                        .getStatus()),
            status ->
                status.stream()
                    .flatMap(found -> found.conditions().stream())
                    .anyMatch(ready -> ready.getReason().equals(reason)))
        .orElseThrow();
  }

  @Override
  public void close() {
    Sandbox.client().resources(SlurmJob.class).inNamespace(name).delete();
    Job.until(
        "no jobs in " + name,
        () -> Sandbox.client().resources(SlurmJob.class).inNamespace(name).list().getItems(),
        List::isEmpty);
    Sandbox.client().resources(SlurmCluster.class).withName(name).delete();
    Sandbox.client().namespaces().withName(name).delete();
  }
}
