package dev.slipway.operator;

import dev.slipway.api.Dependency;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.lifecycle.RunId;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The indexes of the cache of SlurmJobs. */
public final class JobIndex {
  public static final String BY_KEY = "key";
  public static final String BY_DEPENDENCY = "dependency";
  public static final String CONTINUING = "continuing";
  public static final String BY_SERVICE = "service";
  public static final String BY_PHASE = "phase";

  public static final Map<String, Function<SlurmJob, List<String>>> ALL =
      Map.of(
          CONTINUING,
              job ->
                  job.getSpec().continueFrom() == null
                      ? List.of()
                      : List.of(job.getMetadata().getNamespace()),
          BY_SERVICE,
              job ->
                  job.getMetadata().getLabels().containsKey(SlurmService.LABEL)
                      ? job.getMetadata().getOwnerReferences().stream()
                          .map(OwnerReference::getUid)
                          .toList()
                      : List.of(),
          BY_KEY, job -> List.of(RunId.key(job)),
          BY_PHASE, job -> List.of(phase(job.getMetadata().getNamespace(), job.status().phase())),
          BY_DEPENDENCY,
              job ->
                  Stream.concat(
                          job.getSpec().dependsOn().stream().map(Dependency::name),
                          Stream.ofNullable(job.getSpec().allocation()))
                      .map(other -> name(job, other))
                      .toList());

  private JobIndex() {}

  /** The {@link #BY_PHASE} entry for a phase in a namespace. */
  public static String phase(String namespace, @Nullable Phase phase) {
    return namespace + "/" + phase;
  }

  /** NAMESPACE/NAME, under which {@link #BY_DEPENDENCY} has those that wait for the job. */
  public static String name(SlurmJob job) {
    return name(job, job.getMetadata().getName());
  }

  private static String name(SlurmJob job, String name) {
    return job.getMetadata().getNamespace() + "/" + name;
  }
}
