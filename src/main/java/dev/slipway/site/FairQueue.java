package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves groups in turn, so that one namespace's flood does not starve another. */
final class FairQueue {
  private final Map<String, Long> lastServed = new HashMap<>();
  private long turn;

  /** Up to {@code most} items; within a group they keep their order. */
  <T> List<T> pick(Stream<T> waiting, Function<T, String> groupOf, int most) {
    Map<String, Queue<T>> groups = new HashMap<>();
    waiting.forEach(
        item -> groups.computeIfAbsent(groupOf.apply(item), group -> new ArrayDeque<>()).add(item));
    Queue<String> order =
        groups.keySet().stream()
            .sorted(Comparator.comparing(group -> lastServed.getOrDefault(group, -1L)))
            .collect(Collectors.toCollection(ArrayDeque::new));
    List<T> picked = new ArrayList<>();
    while (picked.size() < most && !order.isEmpty()) {
      String group = order.remove();
      Queue<T> items = requireNonNull(groups.get(group));
      picked.add(items.remove());
      lastServed.put(group, turn++);
      if (!items.isEmpty()) {
        order.add(group);
      }
    }
    return picked;
  }
}
