package dev.slipway.operator.logins;

import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.RunId;
import dev.slipway.operator.JobIndex;
import dev.slipway.operator.Settings;
import dev.slipway.operator.Wakeups;
import dev.slipway.site.OwnedRun;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.util.List;
import org.jboss.logging.Logger;

/** Finds whether a run on a cluster still has its SlurmJob. */
@Singleton
final class RunOwners {
  private static final Logger LOG = Logger.getLogger(RunOwners.class);

  private final KubernetesClient client;
  private final Wakeups wakeups;
  private final List<String> watched;

  RunOwners(KubernetesClient client, Wakeups wakeups, Settings settings) {
    this.client = client;
    this.wakeups = wakeups;
    watched = settings.watchNamespaces().orElse(List.of());
  }

  /** The cache is trusted only to say that there is one. Any doubt counts as "there is". */
  boolean hasNone(OwnedRun run) {
    String namespace = run.directory().namespace();
    String key = run.directory().key();
    if (!(watched.isEmpty() || watched.contains(namespace))
        || wakeups.jobs.has(JobIndex.BY_KEY, key)) {
      return false;
    }
    try {
      SlurmJob live =
          client.resources(SlurmJob.class).inNamespace(namespace).withName(run.name()).get();
      return live == null || !RunId.key(live).equals(key);
    } catch (KubernetesClientException e) {
      LOG.warnf("Cannot find out whether the run %s has an object: %s", key, e.getMessage());
      return false;
    }
  }
}
