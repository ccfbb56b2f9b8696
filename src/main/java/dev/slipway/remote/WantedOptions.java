package dev.slipway.remote;

import dev.slipway.run.ChangeableOption;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a job's spec now asks of the options that may change, after the site's rules.
 *
 * @param outranked those whose field has no effect, since sbatchArgs or the site decides them
 * @param fault why the spec or the rules cannot be read, if they cannot
 */
public record WantedOptions(
    Map<ChangeableOption, String> values, Set<ChangeableOption> outranked, @Nullable String fault) {
  public static final WantedOptions NONE = new WantedOptions(Map.of(), Set.of(), null);
}
