package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.JobArray;
import dev.slipway.api.Matrix;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.run.ElementStates;
import dev.slipway.run.pack.ElementEnd;
import dev.slipway.run.pack.Entry;
import dev.slipway.site.sessions.AttemptSummary;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The history of a packed array. Of a very large one it lists only some that failed or run. */
final class PackedHistory {
  private static final int MOST_OF_A_STATE = 1000;

  private final boolean listsAll;
  private final TreeMap<Integer, ElementEnd> ends = new TreeMap<>();

  private PackedHistory(boolean listsAll) {
    this.listsAll = listsAll;
  }

  static JobHistory of(Target target, List<AttemptSummary> attempts) throws IOException {
    JobArray array = requireNonNull(target.job().getSpec().array());
    int total = IndexSet.parse(array.selectedIndices()).size();
    PackedHistory history = new PackedHistory(total <= IndexSet.MOST_ELEMENTS);
    ElementStates states = target.packedElements((worker, entry) -> history.note(entry));
    states = target.isOver() ? states.closed() : states;
    Matrix sweep = array.sweep();
    List<JobHistory.Element> elements = new ArrayList<>();
    history.add(elements, states.failed(), "Failed", sweep);
    history.add(elements, states.running(), "Running", sweep);
    if (history.listsAll) {
      history.add(elements, states.succeeded(), "Succeeded", sweep);
      history.add(elements, states.pending(), "Pending", sweep);
    }
    elements.sort(Comparator.comparing(JobHistory.Element::index));
    return new JobHistory(
        attempts,
        elements,
        new SlurmJobStatus.Elements(
            text(states.succeeded()),
            text(states.failed()),
            text(states.running()),
            text(states.pending())),
        history.listsAll ? null : total - elements.size());
  }

  private void note(Entry entry) {
    if (entry instanceof Entry.End end
        && (listsAll || (end.how().conclusive() && end.how().cause() != Cause.Succeeded))) {
      for (int index : end.elements().indices()) {
        ends.merge(index, end.how(), PackedHistory::later);
        if (!listsAll && ends.size() > MOST_OF_A_STATE) {
          ends.pollLastEntry();
        }
      }
    }
  }

  /** The claims are read before the journals, and so not in the order of time. */
  private static ElementEnd later(ElementEnd one, ElementEnd other) {
    return one.tries().attempts() > other.tries().attempts() || one.cause() == Cause.Succeeded
        ? one
        : other;
  }

  private void add(
      List<JobHistory.Element> elements, IndexSet indices, String state, Matrix sweep) {
    boolean runs = state.equals("Running");
    indices.stream()
        .limit(listsAll ? Long.MAX_VALUE : MOST_OF_A_STATE)
        .forEach(
            index -> {
              ElementEnd end = ends.get(index);
              elements.add(
                  new JobHistory.Element(
                      index,
                      state,
                      sweep.variables(index),
                      end == null || runs ? null : end.exitCode(),
                      end == null || runs ? null : end.cause(),
                      (end == null ? 0 : end.tries().attempts()) + (runs ? 1 : 0)));
            });
  }

  private static @Nullable String text(IndexSet indices) {
    return indices.isEmpty() ? null : indices.toString();
  }
}
