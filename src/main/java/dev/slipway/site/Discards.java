package dev.slipway.site;

import dev.slipway.run.JobDirectory;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The finished runs whose objects have just been deleted. Those that a restart of the operator
 * loses are found as {@link Orphans}.
 */
final class Discards implements Worker {
  private static final int BATCH = 100;

  private final LoginNode node;
  private final LoginListener listener;
  private final Set<JobDirectory> pending = ConcurrentHashMap.newKeySet();

  Discards(LoginNode node, LoginListener listener) {
    this.node = node;
    this.listener = listener;
  }

  void add(JobDirectory directory) {
    pending.add(directory);
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  boolean isPending(JobDirectory directory) {
    return pending.contains(directory);
  }

  @Override
  public boolean step() throws IOException {
    List<JobDirectory> batch = pending.stream().limit(BATCH).toList();
    List<JobReply> replies = node.call(batch.stream().<JobCall>map(JobCall.Discard::new).toList());
    for (int i = 0; i < batch.size(); i++) {
      if (!(replies.get(i) instanceof JobReply.Postponed)) {
        pending.remove(batch.get(i));
        listener.stateChanged(batch.get(i).key());
      }
    }
    return !batch.isEmpty();
  }
}
