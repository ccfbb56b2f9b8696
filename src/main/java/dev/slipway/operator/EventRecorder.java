package dev.slipway.operator;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.lifecycle.ObjectNames;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.digest.DigestUtils;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;

/**
 * Logs what happens to jobs, and posts it as Events in the background. In a flood the oldest are
 * shed.
 */
@Singleton
public final class EventRecorder {
  private static final Logger LOG = Logger.getLogger(EventRecorder.class);
  private static final int BACKLOG = 20_000;

  private final KubernetesClient client;
  private final ExecutorService poster =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(BACKLOG),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  EventRecorder(KubernetesClient client) {
    this.client = client;
  }

  public void recordEvents(HasMetadata job, List<JobEvent> events) {
    for (JobEvent jobEvent : events) {
      log(job, jobEvent);
      Event event = event(job, jobEvent);
      poster.execute(() -> post(event));
    }
  }

  @PreDestroy
  void close() throws InterruptedException {
    poster.shutdown();
    poster.awaitTermination(2, TimeUnit.SECONDS);
    poster.shutdownNow();
  }

  private static void log(HasMetadata job, JobEvent jobEvent) {
    Map<String, String> fields =
        Map.of(
            "namespace",
            requireNonNullElse(job.getMetadata().getNamespace(), ""),
            "name",
            job.getMetadata().getName(),
            "jobId",
            requireNonNullElse(status(job).jobId(), ""),
            "reason",
            jobEvent.reason());
    fields.forEach(MDC::put);
    LOG.info(jobEvent.message());
    fields.keySet().forEach(MDC::remove);
  }

  private static SlurmJobStatus status(HasMetadata job) {
    return job instanceof SlurmJob slurmJob ? slurmJob.status() : SlurmJobStatus.NONE;
  }

  /** Named for its content, so that a pass which is repeated posts nothing twice. */
  private static Event event(HasMetadata job, JobEvent jobEvent) {
    ObjectMeta meta = job.getMetadata();
    String digest =
        DigestUtils.sha256Hex(
                meta.getUid() + meta.getGeneration() + jobEvent + status(job).restarts())
            .substring(0, 16);
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(requireNonNullElse(meta.getNamespace(), "default"))
        .withName(ObjectNames.stem(job) + "." + digest)
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion(job.getApiVersion())
        .withKind(job.getKind())
        .withNamespace(meta.getNamespace())
        .withName(meta.getName())
        .withUid(meta.getUid())
        .endInvolvedObject()
        .withNewSource()
        .withComponent("slipway")
        .endSource()
        .withType(jobEvent.warning() ? "Warning" : "Normal")
        .withReason(jobEvent.reason())
        .withMessage(jobEvent.message())
        .withFirstTimestamp(now)
        .withLastTimestamp(now)
        .withCount(1)
        .build();
  }

  private void post(Event event) {
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      // A repeated sync finds its Event there, and a namespace that is being deleted takes none.
      boolean expected =
          e.getCode() == HttpURLConnection.HTTP_CONFLICT
              || String.valueOf(e.getMessage()).contains("being terminated");
      LOG.logf(
          expected ? Logger.Level.DEBUG : Logger.Level.WARN,
          "An Event was not posted: %s",
          e.getMessage());
    }
  }
}
