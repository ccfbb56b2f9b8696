package dev.slipway.init.binding;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.topology.Core;
import dev.slipway.init.topology.CpuList;
import dev.slipway.init.topology.Processors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A task's CPUs.
 *
 * @param variables the sizes of thread pools
 */
record CpuBinding(BitSet cpus, Map<String, String> variables) {
  private static final List<String> POOLS =
      List.of("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS");

  static CpuBinding of(
      Policy policy,
      Task task,
      Environment env,
      Processors processors,
      GpuBinding gpus,
      List<String> warnings) {
    BitSet allowed = processors.allowed();
    return switch (policy.kind()) {
      case SKIP -> new CpuBinding(allowed, Map.of());
      case ALL -> counted(allowed);
      case COUNT -> counted(slice(policy, task, allowed, warnings));
      case LISTS -> counted(listed(policy, task, allowed, warnings));
      case AUTO -> auto(task, env, processors, gpus, warnings);
    };
  }

  private static CpuBinding counted(BitSet cpus) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String pool : POOLS) {
      variables.put(pool, Integer.toString(cpus.cardinality()));
    }
    return new CpuBinding(cpus, variables);
  }

  private static BitSet slice(Policy policy, Task task, BitSet allowed, List<String> warnings) {
    List<Integer> entries = new ArrayList<>();
    for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
      entries.add(cpu);
    }
    BitSet cpus = new BitSet();
    for (int position : policy.slice(task.localRank(), entries.size(), warnings)) {
      cpus.set(entries.get(position));
    }
    return cpus;
  }

  private static BitSet listed(Policy policy, Task task, BitSet allowed, List<String> warnings) {
    int lists = policy.lists().size();
    if (task.localRank() >= lists) {
      warnings.add(
          "--cpus "
              + policy.text()
              + " oversubscribes the node: local rank "
              + task.localRank()
              + " wraps round its "
              + lists
              + " lists");
    }
    BitSet cpus = policy.lists().get(task.localRank() % lists);
    BitSet outside = (BitSet) cpus.clone();
    outside.andNot(allowed);
    if (!outside.isEmpty()) {
      throw InitFailure.of(
          "--cpus",
          policy.text(),
          "the task may use only CPUs "
              + CpuList.format(allowed)
              + ", not "
              + CpuList.format(outside));
    }
    return cpus;
  }

  private static CpuBinding auto(
      Task task, Environment env, Processors processors, GpuBinding gpus, List<String> warnings) {
    List<Core> cores = processors.cores();
    Claims claims = gpus.claims(SlurmCpuMask.sharers(task, env, processors.allowed()));
    if (cores.size() < claims.near().size()) {
      warnings.add(
          "CPUs are oversubscribed: "
              + claims.near().size()
              + " tasks share "
              + cores.size()
              + (cores.size() == 1 ? " core" : " cores"));
    }
    BitSet share = CoreShares.deal(processors, cores, claims);
    BitSet cpus = new BitSet();
    for (int core = share.nextSetBit(0); core >= 0; core = share.nextSetBit(core + 1)) {
      cpus.or(cores.get(core).cpus());
    }
    BitSet near = gpus.near();
    if (!near.isEmpty() && !near.intersects(cpus)) {
      warnings.add(
          "none of this task's CPUs ("
              + CpuList.format(cpus)
              + ") is near its GPU, whose own are "
              + CpuList.format(near));
    }
    Map<String, String> variables = new LinkedHashMap<>();
    for (String pool : POOLS) {
      // MKL and OpenBLAS follow a user's OMP_NUM_THREADS only while their own are unset.
      if (!env.has(pool) && !env.has("OMP_NUM_THREADS")) {
        variables.put(pool, Integer.toString(share.cardinality()));
      }
    }
    return new CpuBinding(cpus, variables);
  }
}
