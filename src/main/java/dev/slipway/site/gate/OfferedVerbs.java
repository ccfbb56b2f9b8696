package dev.slipway.site.gate;

import dev.slipway.shell.Shell;
import dev.slipway.site.LoginException;
import dev.slipway.site.OtherGate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One mode's verbs with the kinds of their arguments, in our gate and in one that a site may have
 * forced.
 *
 * @param leaky those of which the site's gate has a lower revision
 */
record OfferedVerbs(Map<String, String> ours, Map<String, String> theirs, List<String> leaky) {
  static final OfferedVerbs UNKNOWN = new OfferedVerbs(Map.of(), Map.of(), List.of());

  /** Without any other verb of their mode, jobs could be started that cannot be followed. */
  private static final Set<String> DISPENSABLE =
      Set.of("fetch", "unpack_snapshot", "check_out", "take_over", "sweep", "sweep_sources");

  /**
   * The leak of {@code search} and {@code part} is in paths that a user chooses, and logs have
   * none.
   */
  private static final Set<String> AREAS_OF_LOGS = Set.of("logs", "output");

  private static final int AREA = 3;

  private static final String TABLE = Shell.source("gate/verbs.sh");

  /** Reads the gate's "ready" line. Throws if it lacks a verb that every job needs. */
  static OfferedVerbs in(String ready, Gate.Mode mode) throws LoginException {
    OfferedVerbs offered =
        new OfferedVerbs(
            pairs("(?i)\\[" + mode + " / (\\w+)]='(.*)'", TABLE),
            pairs("(\\w+)=([^;]*);", ready),
            leakyAmong(ready));
    for (String verb : offered.ours.keySet()) {
      String objection = offered.objection(verb);
      if (objection != null && mode == Gate.Mode.JOBS && !DISPENSABLE.contains(verb)) {
        throw new LoginException(LoginException.Kind.GATE, objection, null);
      }
    }
    return offered;
  }

  /** Our verbs that are of a later revision than a gate lists. */
  static List<String> leakyAmong(String revisions) {
    Map<String, String> theirs = pairs("(\\w+)@([0-9]{1,9});", revisions);
    return pairs("\\[(\\w+)]=([0-9]+)", TABLE).entrySet().stream()
        .filter(
            our ->
                Integer.parseInt(our.getValue())
                    > Integer.parseInt(theirs.getOrDefault(our.getKey(), "1")))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Map<String, String> pairs(String pattern, String text) {
    Map<String, String> pairs = new TreeMap<>();
    Pattern.compile(pattern)
        .matcher(text)
        .results()
        .forEach(found -> pairs.put(found.group(1), found.group(2)));
    return pairs;
  }

  /** Why a call cannot be made, or null if it can. */
  @Nullable String objection(List<String> call) {
    String verb = call.get(0);
    String objection = objection(verb);
    boolean readsLogs = call.size() > AREA && AREAS_OF_LOGS.contains(call.get(AREA));
    return objection != null || !leaky.contains(verb) || readsLogs
        ? objection
        : "the site's %s is of an older release, whose verb %s can serve files that must stay secret; %s"
            .formatted(Gate.NAME, verb, OtherGate.UPDATE);
  }

  private @Nullable String objection(String verb) {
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
                OtherGate.UPDATE);
  }
}
