package dev.slipway.init.ranks;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.slurm.HostList;
import java.util.List;

/**
 * A process of Open MPI's mpirun, which names no hosts and numbers no nodes. The node's number is
 * therefore known only where every node has as many tasks, ranked by slot or by node.
 */
final class OpenMpi {
  private OpenMpi() {}

  static Task task(Environment env, String hostName) {
    int size = env.number("OMPI_COMM_WORLD_SIZE", 1, HostList.LIMIT);
    int rank = env.number("OMPI_COMM_WORLD_RANK", 0, size - 1);
    int localSize = env.number("OMPI_COMM_WORLD_LOCAL_SIZE", 1, size);
    int localRank = env.number("OMPI_COMM_WORLD_LOCAL_RANK", 0, localSize - 1);
    int nodes = size / localSize;
    String counted = env.text("OMPI_MCA_orte_num_nodes");
    if (size % localSize != 0 || Numbers.orNone(counted) > nodes) {
      throw InitFailure.of(
          "OMPI_COMM_WORLD_LOCAL_SIZE",
          "" + localSize,
          "under mpirun every node needs the same share of the " + size + " tasks");
    }
    boolean byNode = env.text("OMPI_MCA_rmaps_base_mapping_policy").startsWith("node");
    if (nodes > 1 && localRank != (byNode ? rank / nodes : rank % localSize)) {
      throw InitFailure.of(
          "OMPI_COMM_WORLD_LOCAL_RANK",
          "" + localRank,
          "it does not fit rank " + rank + "; use mpirun --map-by slot or --map-by node");
    }
    String job =
        env.text("PMIX_NAMESPACE")
            + env.text("OMPI_MCA_ess_base_jobid")
            + env.text("OMPI_MCA_orte_precondition_transports");
    return new Task(
        rank,
        localRank,
        byNode ? rank % nodes : rank / localSize,
        hostName,
        Layout.even(nodes, localSize, List.of()),
        Run.named(Run.Source.OPEN_MPI, job + " " + size, !job.isEmpty(), env));
  }
}
