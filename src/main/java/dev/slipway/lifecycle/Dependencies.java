package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.slipway.api.Dependency;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.SlurmJobStatus.MetDependency;
import dev.slipway.api.SlurmJobStatus.RecordedOutcome;
import dev.slipway.remote.Reason;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.SbatchAnswer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a job stands with the jobs that it depends on. */
public sealed interface Dependencies {
  Dependencies NONE = new Ready("");

  /** The job can be submitted, with this value for --dependency unless it is empty. */
  record Ready(String option) implements Dependencies {}

  /** It cannot be handed to Slurm yet. */
  record Waiting(String why) implements Dependencies {}

  /** It can never run. */
  record Unmeetable(Reason reason, String why) implements Dependencies {
    Unmeetable(String why) {
      this(Reason.DependencyFailed, why);
    }
  }

  /**
   * Judges a job's dependencies.
   *
   * @param jobs the SlurmJobs of its namespace, by name
   * @param slurmId the id by which Slurm can wait for another job, or null where it cannot: that
   *     job is elsewhere, or it is not yet certain which of its submissions will run
   */
  static Dependencies of(
      SlurmJob job,
      Function<String, @Nullable SlurmJob> jobs,
      Function<SlurmJob, @Nullable String> slurmId) {
    String cycle = job.status().directory() == null ? cycle(job, jobs) : null;
    if (cycle != null) {
      return new Unmeetable("The dependencies form a cycle: " + cycle + ".");
    }
    List<String> held = new ArrayList<>();
    Waiting waiting = null;
    for (Dependency dependency : job.getSpec().dependsOn()) {
      SlurmJob other = jobs.apply(dependency.name());
      String name = "SlurmJob \"" + dependency.name() + "\"";
      if (recorded(job, dependency.name()) != null || isMet(dependency, other)) {
        continue;
      }
      if (other == null) {
        waiting =
            waiting != null
                ? waiting
                : new Waiting("Waiting for " + name + ", which does not exist yet.");
      } else if (other.status().recordedOutcome() == RecordedOutcome.None) {
        return new Unmeetable(
            name + " will not run, and its earlier run has no outcome on record.");
      } else if (other.status().finished()) {
        return new Unmeetable(
            name
                + " has "
                + other.status().outcome()
                + ", and this job needs it to have "
                + dependency.wanted()
                + ".");
      } else if (slurmCanJudge(job, other) && slurmId.apply(other) != null) {
        held.add(condition(dependency.wanted()) + ":" + slurmId.apply(other));
      } else {
        waiting = waiting != null ? waiting : new Waiting("Waiting for " + name + ".");
      }
    }
    String allocation = job.getSpec().allocation();
    Dependencies kept =
        allocation == null ? NONE : onAllocation(allocation, jobs.apply(allocation));
    if (kept instanceof Unmeetable || (waiting == null && kept instanceof Waiting)) {
      return kept;
    }
    return waiting != null ? waiting : new Ready(String.join(",", held));
  }

  /** A job can join an allocation as soon as Slurm has that. */
  private static Dependencies onAllocation(String name, @Nullable SlurmJob keeper) {
    String quoted = "\"" + name + "\"";
    if (keeper == null) {
      return new Waiting("Waiting for the allocation " + quoted + ", which does not exist yet.");
    } else if (keeper.getSpec().reserve() == null) {
      return new Unmeetable(
          Reason.Invalid, "spec.allocation: SlurmJob " + quoted + " has no spec.reserve");
    } else if (keeper.status().finished() || keeper.isMarkedForDeletion()) {
      return new Unmeetable(
          Reason.AllocationEnded, "The allocation " + quoted + " has ended before this job.");
    }
    return keeper.status().jobId() == null
        ? new Waiting("Waiting for the allocation " + quoted + ".")
        : NONE;
  }

  /** Those that are met: as the job's status has recorded, or as their objects now show. */
  static List<MetDependency> met(SlurmJob job, Function<String, @Nullable SlurmJob> jobs) {
    Map<String, MetDependency> met = new LinkedHashMap<>();
    job.status().metDependencies().forEach(known -> met.put(known.name(), known));
    job.getSpec().dependsOn().stream()
        .collect(groupingBy(Dependency::name, TreeMap::new, toList()))
        .forEach(
            (name, demands) -> {
              SlurmJob other = jobs.apply(name);
              if (other != null && demands.stream().allMatch(demand -> isMet(demand, other))) {
                boolean named =
                    demands.stream().anyMatch(demand -> demand.directoryVariable() != null);
                met.putIfAbsent(
                    name, new MetDependency(name, named ? other.status().directory() : null));
              }
            });
    return List.copyOf(met.values());
  }

  /** What the job's status has recorded of a dependency that is met, or null. */
  static @Nullable MetDependency recorded(SlurmJob job, String name) {
    return job.status().metDependencies().stream()
        .filter(met -> met.name().equals(name))
        .findFirst()
        .orElse(null);
  }

  /** Whether a dependent would wait for ever if the job of that name were deleted now. */
  static boolean awaits(SlurmJob dependent, String name) {
    return !dependent.getSpec().managedElsewhere()
        && !dependent.isMarkedForDeletion()
        && !dependent.status().finished()
        && dependent.status().jobId() == null
        && recorded(dependent, name) == null;
  }

  private static boolean isMet(Dependency dependency, @Nullable SlurmJob other) {
    Phase outcome =
        other == null || other.status().recordedOutcome() == RecordedOutcome.None
            ? null
            : other.status().outcome();
    return outcome != null
        && (dependency.wanted() == Dependency.State.Finished
            || dependency.wanted().name().equals(outcome.name()));
  }

  /**
   * Slurm knows nothing of packed elements, or of the jobs in a kept allocation. And it would start
   * or cancel the dependent on a failure that a {@link Revival} then takes back.
   */
  private static boolean slurmCanJudge(SlurmJob job, SlurmJob other) {
    SlurmJobSpec spec = other.getSpec();
    return job.getSpec().allocation() == null
        && spec.allocation() == null
        && spec.packing() == null
        && !Revival.isAskedFor(spec);
  }

  private static String condition(Dependency.State state) {
    return switch (state) {
      case Succeeded -> "afterok";
      case Failed -> "afternotok";
      case Finished -> "afterany";
    };
  }

  /**
   * A path from the job back to itself, through jobs that were never staged, as none on a cycle is.
   */
  private static @Nullable String cycle(SlurmJob job, Function<String, @Nullable SlurmJob> jobs) {
    String self = job.getMetadata().getName();
    Map<String, String> reachedFrom = new HashMap<>();
    Queue<SlurmJob> open = new ArrayDeque<>(List.of(job));
    while (!open.isEmpty() && !reachedFrom.containsKey(self)) {
      SlurmJob next = open.remove();
      for (Dependency dependency : next.getSpec().dependsOn()) {
        SlurmJob other = jobs.apply(dependency.name());
        if (other != null
            && other.status().directory() == null
            && reachedFrom.putIfAbsent(dependency.name(), next.getMetadata().getName()) == null) {
          open.add(other);
        }
      }
    }
    if (!reachedFrom.containsKey(self)) {
      return null;
    }
    Deque<String> path = new ArrayDeque<>(List.of(self));
    do {
      path.addFirst(requireNonNull(reachedFrom.get(path.getFirst())));
    } while (!path.getFirst().equals(self));
    return String.join(" -> ", path);
  }

  /** The id that dependents may give Slurm, once no other submission of the run can win. */
  static @Nullable String certainId(JobRecord record) {
    JobRecord.Claim claim = record.claim();
    if (record.start() != null || claim == null || claim.contested() || claim.returned()) {
      return record.winner();
    }
    return claim.answer() instanceof SbatchAnswer.Accepted accepted ? accepted.jobId() : null;
  }
}
