package dev.slipway.bench;

import dev.slipway.api.SlurmJob;
import dev.slipway.e2e.Sandbox;
import dev.slipway.lifecycle.Action;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Creates SlurmJobs, and notes when their status first shows a job id and a final phase. */
final class Jobs implements Watcher<SlurmJob> {
  record Seen(long millis, String directory) {}

  private final Map<String, CompletableFuture<Seen>> milestones = new ConcurrentHashMap<>();
  private final ExecutorService creators = Executors.newFixedThreadPool(4);
  private final String prefix = "bench-" + UUID.randomUUID().toString().substring(0, 4) + "-";
  private final AtomicInteger created = new AtomicInteger();
  private final AtomicLong changes = new AtomicLong();

  Jobs() {
    Sandbox.client().resources(SlurmJob.class).inNamespace("default").watch(this);
  }

  String create(String spec) {
    String name = prefix + created.incrementAndGet();
    Sandbox.client()
        .raw(
            "/apis/slipway.dev/v1alpha1/namespaces/default/slurmjobs",
            "POST",
            "{\"apiVersion\": \"slipway.dev/v1alpha1\", \"kind\": \"SlurmJob\", \"metadata\": {\"name\": \"%s\"}, \"spec\": %s}"
                .formatted(name, spec));
    return name;
  }

  /** Creates a Kubernetes Job, whose SlurmJob has the name that is returned. */
  String createBatchJob(String annotation, String container) {
    String name = prefix + created.incrementAndGet();
    Sandbox.client()
        .raw(
            "/apis/batch/v1/namespaces/default/jobs",
            "POST",
            """
            {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "%s", "annotations": {"slipway.dev/spec": "%s"}},
             "spec": {"managedBy": "slipway.dev/operator", "template": {"spec": {"restartPolicy": "Never", "containers": [%s]}}}}"""
                .formatted(name, annotation, container));
    return name;
  }

  CompletableFuture<Seen> accepted(String name) {
    return milestone("accepted " + name);
  }

  /** The seconds from the first request until all have a job id. */
  double flood(int count, String spec) throws InterruptedException, ExecutionException {
    long began = System.nanoTime();
    Callable<String> one = () -> create(spec);
    for (Future<String> name : creators.invokeAll(Collections.nCopies(count, one))) {
      accepted(name.get()).get();
    }
    return (System.nanoTime() - began) / 1e9;
  }

  CompletableFuture<Seen> finished(String name) {
    return milestone("finished " + name);
  }

  long changes() {
    return changes.get();
  }

  /** Waits until a whole poll has brought no change. */
  void awaitCalm() throws InterruptedException {
    long before;
    do {
      before = changes();
      Thread.sleep(35_000);
    } while (changes() != before);
  }

  private CompletableFuture<Seen> milestone(String name) {
    return milestones.computeIfAbsent(name, any -> new CompletableFuture<>());
  }

  @Override
  public void eventReceived(Action action, SlurmJob job) {
    changes.incrementAndGet();
    Seen seen = new Seen(System.currentTimeMillis(), job.status().directory());
    if (job.status().jobId() != null) {
      accepted(job.getMetadata().getName()).complete(seen);
    }
    if (job.status().finished()) {
      finished(job.getMetadata().getName()).complete(seen);
    }
  }

  @Override
  public void onClose(WatcherException cause) {
    cause.printStackTrace();
    System.exit(1);
  }
}
