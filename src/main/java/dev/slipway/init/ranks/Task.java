package dev.slipway.init.ranks;

/**
 * One task's place.
 *
 * @param node its node's position in the source's own order, before rank 0's node is put first
 * @param nodeName what the source calls that node
 */
public record Task(int rank, int localRank, int node, String nodeName, Layout layout, Run run) {
  public int worldSize() {
    return layout.tasks();
  }

  public int localSize() {
    return layout.tasksOn(node);
  }

  public int nodes() {
    return layout.nodes();
  }
}
