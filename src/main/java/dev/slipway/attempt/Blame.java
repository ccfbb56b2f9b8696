package dev.slipway.attempt;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt says against its nodes.
 *
 * @param firstFailure the node of the first task to fail
 * @param dead those that Slurm gave up, or that did not answer
 * @param unfit those that failed {@code nodeCheck}
 */
public record Blame(@Nullable String firstFailure, List<String> dead, List<String> unfit) {
  public static final Blame NONE = new Blame(null, List.of(), List.of());
}
