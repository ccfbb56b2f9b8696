package dev.slipway.site;

import dev.slipway.slurm.QueueEntry;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tidies the runs whose objects went without the operator's leave: their finalizers were removed by
 * hand, or they were deleted while the cluster was out of reach. Such a job is never stopped. It is
 * tidied once Slurm is done with it, and Kubernetes has just said again that it has no such object.
 */
final class Orphans implements Worker {
  private static final int BATCH = 100;

  private final LoginNode node;
  private final JobTracker tracker;
  private final LoginSettings settings;
  private final LoginListener listener;
  private final Set<OwnedRun> suspects = ConcurrentHashMap.newKeySet();
  private final Set<OwnedRun> outOfSlurm = ConcurrentHashMap.newKeySet();

  Orphans(LoginNode node, JobTracker tracker, LoginSettings settings, LoginListener listener) {
    this.node = node;
    this.tracker = tracker;
    this.settings = settings;
    this.listener = listener;
  }

  void suspect(OwnedRun run) {
    suspects.add(run);
  }

  /** Goes through this cluster's runs in a state directory, and those that record no cluster. */
  void search(String stateDir) throws IOException {
    for (OwnedRun run : node.runsOf(settings.owner(), stateDir)) {
      consider(run);
    }
    for (OwnedRun run : node.runsOf(settings.installation(), stateDir)) {
      if (run.orphaned() || !listener.hasOtherClusters() || (isOrphan(run) && cannotRun(run))) {
        consider(run);
      }
    }
  }

  private void consider(OwnedRun run) throws IOException {
    if (isOrphan(run)) {
      (run.orphaned() ? outOfSlurm : suspects).add(run);
    } else if (run.orphaned()) {
      node.call(List.of(new JobCall.Reclaim(run.directory())));
    }
  }

  /** That our Slurm lacks a run says nothing if it may be another cluster's. */
  private boolean cannotRun(OwnedRun run) throws IOException {
    return node.call(List.of(new JobCall.Look(run.directory()))).get(0)
            instanceof JobReply.Made look
        && (look.record().ended() || !look.record().mayBeInSlurm());
  }

  /** Those that the next poll is to look for. */
  List<OwnedRun> suspects() {
    return List.copyOf(suspects);
  }

  void searched(List<OwnedRun> sought, QueueSearch queue) {
    for (OwnedRun run : sought) {
      if (queue.error() == null && queue.of(run.directory()).stream().allMatch(QueueEntry::ended)) {
        outOfSlurm.add(run);
        suspects.remove(run);
      }
    }
  }

  @Override
  public boolean step() throws IOException {
    List<OwnedRun> batch = outOfSlurm.stream().limit(BATCH).toList();
    List<OwnedRun> certain = batch.stream().filter(this::isOrphan).toList();
    List<JobReply> replies =
        node.call(
            certain.stream()
                .<JobCall>map(run -> new JobCall.Disown(run.directory(), settings.retentionDays()))
                .toList());
    batch.forEach(outOfSlurm::remove);
    for (int i = 0; i < certain.size(); i++) {
      if (replies.get(i) instanceof JobReply.Postponed) {
        outOfSlurm.add(certain.get(i));
      }
    }
    return !batch.isEmpty();
  }

  private boolean isOrphan(OwnedRun run) {
    return !tracker.tracks(run.directory().key()) && listener.isOrphan(run);
  }
}
