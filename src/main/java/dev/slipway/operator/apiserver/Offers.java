package dev.slipway.operator.apiserver;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.AccessRules;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.Login;
import dev.slipway.site.sessions.ClusterOffer;
import dev.slipway.slurm.Partition;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to {@code kubectl slurm info}. */
final class Offers {
  /** No user can make the operator ask the scheduler more often than this, or than it polls. */
  private static final Duration SHORTEST_AGE = Duration.ofSeconds(30);

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Cluster(
      String name,
      List<String> accounts,
      List<String> qos,
      List<Row> partitions,
      @Nullable String error) {}

  record Row(
      String name,
      @JsonProperty("default") boolean isDefault,
      String maxTime,
      int nodes,
      int idleNodes,
      List<Partition.Gpus> gpus) {
    Row(Partition of) {
      this(of.name(), of.isDefault(), of.maxTime(), of.nodes(), of.idleNodes(), of.gpus());
    }
  }

  private Offers() {}

  /**
   * Of the named cluster, or of all that the namespace may use. One that is away hides no other.
   */
  static List<Cluster> of(AccessRegistry registry, String namespace, @Nullable String cluster) {
    try {
      Collection<ClusterAccess> all = cluster == null ? registry.allOf(namespace) : List.of();
      return (all.isEmpty() ? List.of(registry.of(namespace, cluster)) : all)
          .stream().map(Offers::of).toList();
    } catch (AccessRules.NoAccess e) {
      throw ApiError.of(e);
    }
  }

  private static Cluster of(ClusterAccess entry) {
    try {
      Login login = Targets.login(entry);
      ClusterOffer offer =
          login
              .access()
              .offer(Collections.max(List.of(SHORTEST_AGE, login.client().settings().poll())));
      return new Cluster(
          entry.clusterName(),
          offer.accounts(),
          offer.qos(),
          offer.partitions().stream().map(Row::new).toList(),
          null);
    } catch (IOException | ApiError e) {
      return new Cluster(entry.clusterName(), List.of(), List.of(), List.of(), e.getMessage());
    }
  }
}
