package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.lifecycle.JobEvent;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is to become of a Job: first its status is stored, and then the write is made.
 *
 * @param events all that describe its present state, whether they are news or not
 * @param again how soon to come back even if nothing happens
 */
public record JobDecision(
    JobStatus status, @Nullable Write write, List<JobEvent> events, @Nullable Duration again) {

  /** A change to the Job or to its SlurmJob. */
  public sealed interface Write {}

  /** Adds annotations to the Job, which is then decided on anew. */
  public record Annotate(Map<String, String> annotations) implements Write {}

  /** Creates the SlurmJob. */
  public record Create(ObjectMeta metadata, JsonNode spec) implements Write {}

  /** Changes the SlurmJob, by a merge patch. */
  public record Patch(JsonNode changes) implements Write {}
}
