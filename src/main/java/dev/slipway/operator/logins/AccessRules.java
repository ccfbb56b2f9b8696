package dev.slipway.operator.logins;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
   * The first entry of the named cluster, or else of the namespace's default or only one.
   *
   * @param entries every cluster's entries, in their order
   */
  static ClusterAccess choose(
      List<ClusterAccess> entries,
      String namespace,
      Map<String, String> labels,
      @Nullable String cluster)
      throws NoAccess {
    Map<String, ClusterAccess> open = open(entries, namespace, labels);
    if (cluster != null) {
      open.keySet().retainAll(Set.of(cluster));
    } else if (open.values().stream().anyMatch(AccessRules::isDefault)) {
      open.values().removeIf(entry -> !isDefault(entry));
    }
    if (open.size() > 1) {
      throw new NoAccess(
          "Namespace "
              + namespace
              + " may use several clusters ("
              + String.join(", ", open.keySet())
              + "); name one in spec.cluster, or have exactly one access entry marked as the default.");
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

  /** The first entry of each cluster that admits the namespace, by the cluster's name. */
  static Map<String, ClusterAccess> open(
      List<ClusterAccess> entries, String namespace, Map<String, String> labels) {
    Map<String, ClusterAccess> open = new TreeMap<>();
    for (ClusterAccess entry : entries) {
      if (admits(entry.access(), namespace, labels)) {
        open.putIfAbsent(entry.clusterName(), entry);
      }
    }
    return open;
  }

  private static boolean isDefault(ClusterAccess entry) {
    return Boolean.TRUE.equals(entry.access().isDefault());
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
