package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.api.JobArray;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.site.sessions.AttemptSummary;
import dev.slipway.slurm.IndexSet;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The subresource {@code attempts}: a job's attempts, and an array's elements.
 *
 * @param attempts of a packed array, its allocations'
 * @param array a packed array's lists, uncut
 * @param omitted how many of its elements are not among these, if any
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record JobHistory(
    List<AttemptSummary> attempts,
    List<Element> elements,
    SlurmJobStatus.@Nullable Elements array,
    @Nullable Integer omitted) {
  /** An element, with the exit code and cause of its latest attempt. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Element(
      int index,
      String state,
      Map<String, String> variables,
      @Nullable Integer exitCode,
      @Nullable Cause cause,
      int attempts) {}

  static void serve(Target target, Exchange exchange) throws IOException {
    List<AttemptSummary> attempts = List.of();
    if (target.hasReachedSlurm()) {
      try (Closeable unused = target.access().admitReader()) {
        attempts = AttemptSummary.read(target.access().files(), target.directory());
      }
    }
    exchange.reply(
        target.isPacked() && target.hasReachedSlurm()
            ? PackedHistory.of(target, attempts)
            : new JobHistory(attempts, elements(target, attempts), null, null));
  }

  private static List<Element> elements(Target target, List<AttemptSummary> attempts) {
    SlurmJobStatus.Elements tally = target.status().array();
    if (tally == null) {
      return List.of();
    }
    Map<Integer, String> states = new TreeMap<>();
    note(states, tally.pending(), "Pending");
    note(states, tally.running(), "Running");
    note(states, tally.succeeded(), "Succeeded");
    note(states, tally.failed(), "Failed");
    Map<Integer, List<AttemptSummary>> byIndex =
        attempts.stream().collect(groupingBy(one -> requireNonNullElse(one.index(), -1)));
    JobArray array = target.job().getSpec().array();
    List<Element> elements = new ArrayList<>();
    states.forEach(
        (index, state) -> {
          List<AttemptSummary> own = byIndex.getOrDefault(index, List.of());
          AttemptSummary last = own.isEmpty() ? null : own.get(own.size() - 1);
          elements.add(
              new Element(
                  index,
                  state,
                  array == null ? Map.of() : array.sweep().variables(index),
                  last == null ? null : last.exitCode(),
                  last == null ? null : last.cause(),
                  own.size()));
        });
    return elements;
  }

  private static void note(Map<Integer, String> states, @Nullable String indices, String state) {
    if (indices != null) {
      IndexSet.parse(indices).stream().forEach(index -> states.put(index, state));
    }
  }
}
