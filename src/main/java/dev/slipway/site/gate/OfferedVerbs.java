package dev.slipway.site.gate;

import dev.slipway.shell.Shell;
import dev.slipway.site.LoginException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One mode's verbs with the kinds of their arguments, in our gate and in one that a site may have
 * forced.
 */
record OfferedVerbs(Map<String, String> ours, Map<String, String> theirs) {
  /** The cure for any difference between a site's gate and ours. */
  static final String UPDATE =
      "have the site replace the key's forced command with the output of `kubectl slurm gate`";

  /** Without any other verb of their mode, jobs could be started that cannot be followed. */
  private static final Set<String> DISPENSABLE =
      Set.of("fetch", "unpack_snapshot", "check_out", "sweep", "sweep_sources");

  private static final String TABLE = Shell.source("gate/verbs.sh");

  /** Reads the gate's "ready" line. Throws if it lacks a verb that every job needs. */
  static OfferedVerbs in(String ready, Gate.Mode mode) throws LoginException {
    OfferedVerbs offered =
        new OfferedVerbs(
            pairs("(?i)\\[" + mode + " / (\\w+)]='(.*)'", TABLE), pairs("(\\w+)=([^;]*);", ready));
    for (String verb : offered.ours.keySet()) {
      String objection = offered.objection(verb);
      if (objection != null && mode == Gate.Mode.JOBS && !DISPENSABLE.contains(verb)) {
        throw new LoginException(LoginException.Kind.GATE, objection, null);
      }
    }
    return offered;
  }

  private static Map<String, String> pairs(String pattern, String text) {
    Map<String, String> pairs = new TreeMap<>();
    Pattern.compile(pattern)
        .matcher(text)
        .results()
        .forEach(found -> pairs.put(found.group(1), found.group(2)));
    return pairs;
  }

  /** Why one of our verbs cannot be used, or null if it can. */
  @Nullable String objection(String verb) {
    String kinds = theirs.get(verb);
    if (!ours.containsKey(verb) || Objects.equals(ours.get(verb), kinds)) {
      return null;
    }
    return "off".equals(kinds)
        ? "the site has switched off the verb %s in its %s".formatted(verb, Gate.NAME)
        : "the site's %s is of another release, and %s verb %s; %s"
            .formatted(
                Gate.NAME,
                kinds == null ? "has no" : "takes other arguments for the",
                verb,
                UPDATE);
  }
}
