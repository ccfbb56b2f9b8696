package dev.slipway.init.ranks;

import dev.slipway.init.input.InitFailure;
import dev.slipway.launch.Launch;
import java.util.List;

/** Gives each task the first role that fits it. */
public final class Roles {
  private final List<Launch.Role> roles;
  private final Task task;

  /** A task's number among those of its role, counted node by node. */
  public record Seat(Launch.Role role, int rank, int localRank, int worldSize) {}

  public Roles(List<Launch.Role> roles, Task task) {
    this.roles = roles;
    this.task = task;
  }

  /** This task's role, which is known before the rendezvous. */
  public Launch.Role own() {
    int index = fitting(task.rank() == 0, task.localRank() == 0);
    if (index < 0) {
      throw new InitFailure("no role fits rank " + task.rank() + "; add one with placement Rest");
    }
    return roles.get(index);
  }

  public Seat seat(int rankZeroNode) {
    int role = fitting(task.rank() == 0, task.localRank() == 0);
    int before = 0;
    for (int number = 0; number < Layout.swap(task.node(), rankZeroNode); number++) {
      before += among(role, number == 0, task.layout().tasksOn(Layout.swap(number, rankZeroNode)));
    }
    int localRank = among(role, task.rank() == 0 || task.node() == rankZeroNode, task.localRank());
    return new Seat(own(), before + localRank, localRank, size(own().name()));
  }

  /** How many tasks have the role. */
  public int size(String name) {
    int size = 0;
    for (int role = 0; role < roles.size(); role++) {
      for (int node = 0; roles.get(role).name().equals(name) && node < task.nodes(); node++) {
        size += among(role, node == 0, task.layout().tasksOn(node));
      }
    }
    return size;
  }

  /** How many of a node's first {@code tasks} tasks have the role. */
  private int among(int role, boolean hasRankZero, int tasks) {
    if (tasks == 0) {
      return 0;
    }
    return (fitting(hasRankZero, true) == role ? 1 : 0)
        + (fitting(false, false) == role ? tasks - 1 : 0);
  }

  private int fitting(boolean first, boolean firstOnNode) {
    for (int i = 0; i < roles.size(); i++) {
      boolean fits =
          switch (roles.get(i).placement()) {
            case FIRST -> first;
            case FIRST_ON_NODE -> firstOnNode;
            case REST -> true;
          };
      if (fits) {
        return i;
      }
    }
    return -1;
  }
}
