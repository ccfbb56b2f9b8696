package dev.slipway.operator.logins;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.Commitment;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.run.JobDirectory;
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
   * The entry that has a job, or would get it. Whatever the job says, it is one of its namespace's.
   */
  static ClusterAccess choose(List<ClusterAccess> entries, SlurmJob job, Map<String, String> labels)
      throws NoAccess {
    String namespace = job.getMetadata().getNamespace();
    String directory = job.status().directory();
    if (directory != null && !JobDirectory.at(directory).namespace().equals(namespace)) {
      throw new NoAccess("status.directory is not a directory of namespace " + namespace + ".");
    }
    Commitment commitment = Commitment.of(job);
    if (commitment == null) {
      return choose(entries, namespace, labels, job.getSpec().cluster());
    }
    ClusterAccess entry = open(entries, namespace, labels).get(commitment.cluster());
    if (entry == null) {
      throw new NoAccess(
          "The job belongs to SlurmCluster \"%s\", and no SlurmCluster of that name has an access entry for namespace %s."
              .formatted(commitment.cluster(), namespace));
    }
    if (entry.knowsUser() && !commitment.user().equals(entry.user())) {
      throw new NoAccess(
          "The job belongs to %s, and namespace %s no longer runs as that account."
              .formatted(commitment.user(), namespace));
    }
    return entry;
  }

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

  /** Why a cluster may not be used beside the others, or null if it may. */
  static @Nullable BlockingCondition refusal(SlurmCluster cluster, List<String> allClusters) {
    List<String> others =
        allClusters.stream()
            .filter(name -> !name.equals(cluster.getMetadata().getName()))
            .sorted()
            .toList();
    return cluster.getSpec().local() == null || others.isEmpty()
        ? null
        : BlockingCondition.outage(
            Reason.ClusterMisconfigured,
            "A local cluster's jobs run as the operator, and could read the keys of "
                + String.join(", ", others)
                + ". Give it an operator of its own, or reach it over ssh.");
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
