package dev.slipway.init.ranks;

import java.util.Arrays;
import java.util.List;

/** How many tasks each node has, and the names of as many nodes as are known. */
public final class Layout {
  public static final int MAX_TASKS = 16_000_000;

  private final int[] tasksPerNode;
  private final List<String> hosts;
  private final int tasks;

  Layout(int[] tasksPerNode, List<String> hosts) {
    this.tasksPerNode = tasksPerNode;
    this.hosts = hosts;
    long sum = 0;
    for (int count : tasksPerNode) {
      sum += count;
    }
    tasks = (int) Math.min(sum, Integer.MAX_VALUE);
  }

  static Layout even(int nodes, int tasksOnEach, List<String> hosts) {
    int[] counts = new int[nodes];
    Arrays.fill(counts, tasksOnEach);
    return new Layout(counts, hosts);
  }

  /** Rank 0's node swaps numbers with node 0. The same swap leads back. */
  public static int swap(int node, int rankZeroNode) {
    return node == rankZeroNode ? 0 : node == 0 ? rankZeroNode : node;
  }

  public int nodes() {
    return tasksPerNode.length;
  }

  public int tasks() {
    return tasks;
  }

  public int tasksOn(int node) {
    return tasksPerNode[node];
  }

  /** The node's name, or nothing where the source gives none. */
  public String host(int node) {
    return node < hosts.size() ? hosts.get(node) : "";
  }
}
