package dev.slipway.site.sessions;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.pack.ElementLine;
import dev.slipway.slurm.IndexSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a job's output to show, and how. Null chooses nothing.
 *
 * @param tail how many last lines of each file of the latest attempt
 * @param prefix whether lines are labelled; null for where there may be several sources
 */
public record LogChoice(
    @Nullable Integer rank,
    @Nullable String role,
    @Nullable IndexSet index,
    @Nullable Integer attempt,
    @Nullable Integer tail,
    @Nullable Boolean prefix) {

  private static final int FEW = 200;

  /** Whether something was left out by name. */
  public boolean narrows() {
    return rank != null || role != null || index != null || attempt != null;
  }

  /** The chosen elements, if they are so few that looking at each is cheaper than listing all. */
  List<Integer> fewElements() {
    return index == null || index.size() > FEW ? List.of() : index.stream().boxed().toList();
  }

  boolean includes(LogFile file) {
    return (rank == null || rank == file.rank())
        && (role == null || role.equals(file.role()))
        && (index == null || index.contains(file.index()))
        && (attempt == null || attempt == file.attempt());
  }

  boolean includes(ElementLine line) {
    return (index == null || index.contains(line.index()))
        && (attempt == null || attempt == line.attempt());
  }

  /** The same as {@link #labels}, for packed elements, which have one task each. */
  boolean labelsElements() {
    return requireNonNullElse(prefix, index == null || index.size() > 1);
  }

  boolean labels(LogFile file) {
    boolean oneElement = (index != null && index.size() == 1) || file.index() < 0;
    boolean oneSource = rank != null || file.source() == LogFile.Source.SCRIPT;
    return requireNonNullElse(prefix, !(oneElement && oneSource));
  }
}
