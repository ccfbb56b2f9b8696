package dev.slipway.init.binding;

import static java.util.Objects.requireNonNull;

import dev.slipway.init.topology.Core;
import dev.slipway.init.topology.Processors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Deals whole cores to tasks in equal shares, each as near its GPU as it can be. Every task of a
 * node works out the whole deal, and takes its own part.
 */
final class CoreShares {
  private final Processors processors;
  private final List<Core> cores;
  private final List<BitSet> near = new ArrayList<>();
  private final List<BitSet> shares = new ArrayList<>();
  private final BitSet free = new BitSet();
  private final int share;

  /** From here on, the members of a set are positions in {@code cores}. */
  private CoreShares(Processors processors, List<Core> cores, List<BitSet> nearCpus) {
    this.processors = processors;
    this.cores = cores;
    free.set(0, cores.size());
    share = cores.size() / nearCpus.size();
    for (BitSet cpus : nearCpus) {
      BitSet wanted = new BitSet();
      for (int core = 0; core < cores.size(); core++) {
        wanted.set(core, cores.get(core).cpus().intersects(cpus));
      }
      near.add(wanted.equals(free) ? new BitSet() : wanted);
      shares.add(new BitSet());
    }
  }

  /** The positions in {@code cores} of those that the claims' own task gets. */
  static BitSet deal(Processors processors, List<Core> cores, Claims claims) {
    CoreShares deal = new CoreShares(processors, cores, claims.near());
    if (deal.share == 0) {
      deal.oneCoreEach();
    } else {
      deal.nearCores();
      deal.borrowedCores();
      deal.otherCores();
    }
    return deal.shares.get(claims.own());
  }

  /** Tasks that want the same cores split them. Those with the fewest to choose from go first. */
  private void nearCores() {
    Map<Integer, Map<BitSet, List<Integer>>> rivals = new TreeMap<>();
    for (int task = 0; task < near.size(); task++) {
      BitSet wanted = near.get(task);
      rivals.putIfAbsent(wanted.cardinality(), new LinkedHashMap<>());
      Map<BitSet, List<Integer>> ofSize = requireNonNull(rivals.get(wanted.cardinality()));
      ofSize.putIfAbsent(wanted, new ArrayList<>());
      requireNonNull(ofSize.get(wanted)).add(task);
    }
    for (Map<BitSet, List<Integer>> ofSize : rivals.values()) {
      for (Map.Entry<BitSet, List<Integer>> group : ofSize.entrySet()) {
        int waiting = group.getValue().size();
        for (int task : group.getValue()) {
          BitSet left = freeAmong(group.getKey());
          take(task, left, (left.cardinality() + waiting - 1) / waiting);
          waiting--;
        }
      }
    }
  }

  /** Where that was too few, the rest comes from the nearest NUMA node that has any left. */
  private void borrowedCores() {
    for (int task = 0; task < near.size(); task++) {
      while (!near.get(task).isEmpty() && shares.get(task).cardinality() < share) {
        int home = cores.get(near.get(task).nextSetBit(0)).numaNode();
        BitSet nearest = free;
        long least = Long.MAX_VALUE;
        for (Map.Entry<Integer, BitSet> node : freeByNumaNode().entrySet()) {
          long distance = processors.distance(home, node.getKey());
          if (distance < least) {
            least = distance;
            nearest = node.getValue();
          }
        }
        take(task, nearest, share);
      }
    }
  }

  /** A task with no preference stays within one NUMA node if any has room for it. */
  private void otherCores() {
    for (int task = 0; task < near.size(); task++) {
      for (BitSet node : freeByNumaNode().values()) {
        if (node.cardinality() >= share) {
          take(task, node, share);
        }
      }
      take(task, free, share);
    }
  }

  /** With fewer cores than tasks, each gets one of the least used, a near one if there is one. */
  private void oneCoreEach() {
    for (int task = 0; task < near.size(); task++) {
      if (free.isEmpty()) {
        free.set(0, cores.size());
      }
      int core = (near.get(task).intersects(free) ? freeAmong(near.get(task)) : free).nextSetBit(0);
      free.clear(core);
      shares.get(task).set(core);
    }
  }

  private void take(int task, BitSet from, int most) {
    int wanted = Math.min(most, share - shares.get(task).cardinality());
    for (int core = from.nextSetBit(0); core >= 0 && wanted > 0; core = from.nextSetBit(core + 1)) {
      free.clear(core);
      shares.get(task).set(core);
      wanted--;
    }
  }

  private BitSet freeAmong(BitSet wanted) {
    BitSet left = (BitSet) wanted.clone();
    left.and(free);
    return left;
  }

  private Map<Integer, BitSet> freeByNumaNode() {
    Map<Integer, BitSet> nodes = new TreeMap<>();
    BitSet ofNode = new BitSet();
    for (int core = free.nextSetBit(0); core >= 0; core = free.nextSetBit(core + 1)) {
      if (!nodes.containsKey(cores.get(core).numaNode())) { // cores are listed node by node
        ofNode = new BitSet();
        nodes.put(cores.get(core).numaNode(), ofNode);
      }
      ofNode.set(core);
    }
    return nodes;
  }
}
