package dev.slipway.init.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.Step;
import dev.slipway.launch.Launch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RolesTest {
  @Test
  void onAnyLayoutEachRoleIsNumberedNodeByNodeFromRankZerosNode() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      int nodes = 1 + random.nextInt(4);
      List<Integer> places =
          new ArrayList<>(
              IntStream.concat(IntStream.range(0, nodes), random.ints(random.nextInt(8), 0, nodes))
                  .boxed()
                  .toList());
      Collections.shuffle(places, random);
      Step step = new Step("k[1-" + nodes + "]", places.stream().mapToInt(node -> node).toArray());
      List<Launch.Role> roles = new ArrayList<>();
      for (Launch.Placement placement : Launch.Placement.values()) {
        roles.add(new Launch.Role(placement.name(), placement, List.of()));
      }
      Collections.shuffle(roles, random);

      Map<Launch.Role, List<Task>> byRole =
          IntStream.range(0, step.size())
              .mapToObj(step::task)
              .sorted(
                  Comparator.comparing((Task task) -> Layout.swap(task.node(), places.get(0)))
                      .thenComparing(Task::localRank))
              .collect(
                  Collectors.groupingBy(
                      task ->
                          roles.stream()
                              .filter(role -> fits(role, task))
                              .findFirst()
                              .orElseThrow()));
      byRole.forEach(
          (role, tasks) -> {
            for (Task task : tasks) {
              int local =
                  tasks.stream()
                      .filter(other -> other.node() == task.node())
                      .toList()
                      .indexOf(task);
              assertThat(new Roles(roles, task).seat(places.get(0)))
                  .isEqualTo(new Roles.Seat(role, tasks.indexOf(task), local, tasks.size()));
            }
          });
    }
  }

  private static boolean fits(Launch.Role role, Task task) {
    return switch (role.placement()) {
      case FIRST -> task.rank() == 0;
      case FIRST_ON_NODE -> task.localRank() == 0;
      case REST -> true;
    };
  }
}
