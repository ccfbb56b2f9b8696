package dev.slipway.operator;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The operator's own settings; each is also a variable, as in SLIPWAY_INIT_DIR. */
@ConfigMapping(prefix = "slipway")
public interface Settings {

  /** Where the operator runs, and finds the logins' Secrets. */
  @WithDefault("slipway-system")
  String namespace();

  /** A build of slipway-init, or a folder of builds for several architectures. */
  @WithDefault("target/slipway-init")
  Path initDir();

  /** The namespaces whose jobs are run; all if there are none. */
  Optional<List<String>> watchNamespaces();

  @WithDefault("false")
  boolean leaderElection();

  Jobs jobs();

  Kueue kueue();

  Services services();

  /** SlurmServices. */
  interface Services {
    @WithDefault("false")
    boolean enabled();
  }

  /** Kubernetes' own Jobs. */
  interface Jobs {
    /** Whether those that name Slipway in their managedBy are run. */
    @WithDefault("false")
    boolean enabled();
  }

  /** Kueue, for SlurmJobs. It admits Kubernetes' own Jobs by itself. */
  interface Kueue {
    /** Whether a SlurmJob that names a queue waits for admission. */
    @WithDefault("false")
    boolean enabled();

    /** The name under which quotas count GPUs. */
    @WithDefault("nvidia.com/gpu")
    String gpuResource();
  }
}
