package dev.slipway.api;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Resources from YAML, for tests. */
public final class Manifests {
  private static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();

  private Manifests() {}

  public static SlurmJob job(String spec) {
    return job("train", spec);
  }

  public static SlurmJob job(String name, String spec) {
    return FABRIC8.unmarshal(
        "metadata: {namespace: lab, name: %s, uid: uid-of-%1$s, generation: 1}\nspec:\n%s"
            .formatted(name, spec.indent(2)),
        SlurmJob.class);
  }

  public static SlurmCluster cluster(String name, String spec) {
    return FABRIC8.unmarshal(
        "metadata: {name: %s}\nspec:\n%s".formatted(name, spec.indent(2)), SlurmCluster.class);
  }
}
