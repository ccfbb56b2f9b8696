package dev.slipway.operator;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.Reason;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which account, on which cluster, a namespace runs as. */
public final class AccessRules {

  /** A namespace has no account to run a job as. */
  public static final class NoAccess extends Exception {
    private static final long serialVersionUID = 1L;

    NoAccess(String message) {
      super(message, null, false, false);
    }

    public BlockingCondition blocker() {
      return BlockingCondition.waiting(Reason.NoAccess, String.valueOf(getMessage()));
    }
  }

  private AccessRules() {}

  /**
   * The first entry of the named cluster, or of the only one that is open to the namespace.
   *
   * @param entries every cluster's entries, in their order
   */
  static ClusterAccess choose(
      List<ClusterAccess> entries,
      String namespace,
      Map<String, String> labels,
      @Nullable String cluster)
      throws NoAccess {
    Map<String, ClusterAccess> open = new TreeMap<>();
    for (ClusterAccess entry : entries) {
      if ((cluster == null || cluster.equals(entry.clusterName()))
          && admits(entry.access(), namespace, labels)) {
        open.putIfAbsent(entry.clusterName(), entry);
      }
    }
    if (open.size() > 1) {
      throw new NoAccess(
          "Namespace "
              + namespace
              + " may use several clusters ("
              + String.join(", ", open.keySet())
              + "); name one in spec.cluster.");
    }
    if (open.isEmpty()) {
      throw new NoAccess(
          "No SlurmCluster"
              + (cluster == null ? "" : " named \"" + cluster + "\"")
              + " has an access entry for namespace "
              + namespace
              + ".");
    }
    return open.values().iterator().next();
  }

  private static boolean admits(
      SlurmClusterSpec.Access access, String namespace, Map<String, String> labels) {
    LabelSelector selector = access.namespaceSelector();
    return access.namespaces().contains(namespace)
        || (selector != null
            && labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
            && selector.getMatchExpressions().stream()
                .allMatch(rule -> holds(rule, labels.get(rule.getKey()))));
  }

  private static boolean holds(LabelSelectorRequirement rule, @Nullable String value) {
    return switch (String.valueOf(rule.getOperator())) {
      case "In" -> value != null && rule.getValues().contains(value);
      case "NotIn" -> value == null || !rule.getValues().contains(value);
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      default -> false;
    };
  }
}
