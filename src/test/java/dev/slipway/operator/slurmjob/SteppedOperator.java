package dev.slipway.operator.slurmjob;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.lifecycle.RunId;
import dev.slipway.operator.NamespaceSources;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.site.LoginListener;
import dev.slipway.site.LoginNode;
import dev.slipway.site.LoginSettings;
import dev.slipway.site.OwnedRun;
import dev.slipway.site.SiteClient;
import dev.slipway.slurm.SbatchAnswer;
import dev.slipway.translate.Sources;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The operator's own sync and login, on the test's thread. A new instance has an empty memory. */
public class SteppedOperator implements SyncContext, LoginListener {
  final SiteClient client;
  final JobSync sync;
  final List<JobEvent> events = new ArrayList<>();

  /** Set to take the namespace's access away. */
  BlockingCondition noAccess;

  /** Set to have the operator know of another cluster. */
  boolean otherClusters;

  private Collection<SlurmJob> all = List.of();
  private final Function<String, SlurmJob> objects;
  private final ClusterAccess access;

  SteppedOperator(
      LoginNode node,
      LoginSettings settings,
      JobStore store,
      Function<String, SlurmJob> objects,
      InstantSource clock) {
    this.objects = objects;
    client = new SiteClient(node, settings, this, clock);
    sync = new JobSync(this, store, clock);
    SlurmCluster cluster = Manifests.cluster("stepped", "access: [{user: usera}]");
    access = new ClusterAccess(cluster, cluster.getSpec().access().get(0), null, null);
  }

  static LoginSettings settings(String stateDir, Duration poll, int submitsPerMinute) {
    return new LoginSettings("ours", "stepped", stateDir, poll, poll, submitsPerMinute, 1000, 30);
  }

  /** A sync of this version of the object, which may be stale. */
  public void decide(SlurmJob job) {
    try {
      sync.run(job);
    } catch (KubernetesClientException conflict) {
      // As in the reconciler, a later sync tries again.
    }
  }

  /** Carries out what the syncs have asked for. */
  public void act() {
    client.stepAll();
  }

  /** Syncs every job, and acts. */
  void round(MemoryStore store) {
    all = store.jobs.values();
    for (SlurmJob job : List.copyOf(store.jobs.values())) {
      decide(job);
      if (!store.jobs.containsKey(job.getMetadata().getName())) {
        sync.gone(job);
      }
    }
    act();
  }

  @Override
  public Destination destinationOf(SlurmJob job) {
    return noAccess != null || client.facts() == null
        ? new Unconnected(noAccess != null ? noAccess : client.blocker())
        : new Connected(access, client, client.facts());
  }

  @Override
  public SlurmJob sibling(SlurmJob job, String name) {
    return objects.apply(name);
  }

  @Override
  public List<SlurmJob> continuing(SlurmJob job) {
    return List.of();
  }

  @Override
  public List<SlurmJob> dependents(SlurmJob job) {
    String name = job.getMetadata().getName();
    return all.stream()
        .filter(
            other -> other.getSpec().dependsOn().stream().anyMatch(one -> one.name().equals(name)))
        .toList();
  }

  @Override
  public boolean hasOtherClusters() {
    return otherClusters;
  }

  @Override
  public Sources sources(SlurmJob job) {
    return new NamespaceSources(null, job.getMetadata().getNamespace());
  }

  @Override
  public void recordEvents(SlurmJob job, List<JobEvent> more) {
    events.addAll(more);
  }

  @Override
  public boolean isOrphan(OwnedRun run) {
    SlurmJob job = objects.apply(run.name());
    return job == null || !RunId.key(job).equals(run.directory().key());
  }

  @Override
  public void statusChanged(SlurmJob before, SlurmJob after) {}

  @Override
  public void stateChanged(String key) {}

  @Override
  public void healthChanged() {}

  @Override
  public void submitted(SbatchAnswer answer) {}
}
