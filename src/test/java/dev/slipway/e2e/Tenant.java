package dev.slipway.e2e;

import dev.slipway.api.SlurmCluster;
import java.util.UUID;

/** A namespace with a SlurmCluster and a state directory of its own, on the sandbox's Slurm. */
record Tenant(String name) {
  static Tenant withRuntime(String runtime) {
    String name = "runtime-" + UUID.randomUUID().toString().substring(0, 8);
    SlurmCluster sandbox = Sandbox.client().resources(SlurmCluster.class).withName("sandbox").get();
    String ssh = Sandbox.client().getKubernetesSerialization().asJson(sandbox.getSpec().ssh());
    Sandbox.apply(
            """
            apiVersion: v1
            kind: Namespace
            metadata: {name: %1$s}
            ---
            apiVersion: slipway.dev/v1alpha1
            kind: SlurmCluster
            metadata: {name: %1$s}
            spec:
              ssh: %2$s
              access: [{namespaces: [%1$s], user: usera, secretName: usera-login}]
              stateDir: $SCRATCH/%1$s
              runtime: "%3$s"
              limits: {pollSeconds: 2}
            """
                .formatted(name, ssh, runtime))
        .ok();
    return new Tenant(name);
  }

  String stateDir() {
    return "/home/usera/scratch/" + name;
  }

  Job run(String spec) {
    return Job.named("container").in(name).create(spec);
  }

  void delete() {
    Sandbox.kubectl("delete", "slurmjobs", "--all", "--timeout=40s", "--namespace", name).ok();
    Sandbox.kubectl("delete", "--wait=false", "slurmcluster/" + name, "namespace/" + name).ok();
  }
}
