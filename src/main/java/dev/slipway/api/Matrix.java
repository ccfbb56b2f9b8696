package dev.slipway.api;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Numbers a sweep's combinations: those of {@code array.matrix} as an odometer would. */
public final class Matrix {
  private static final Comparator<String> ALPHABETICAL =
      Comparator.comparing((String name) -> name.toUpperCase(Locale.ROOT))
          .thenComparing(Comparator.naturalOrder());

  /**
   * One variable.
   *
   * @param stride how many consecutive elements share each of its values
   */
  public record Axis(String name, List<String> values, int stride) {}

  private final List<Axis> axes = new ArrayList<>();
  private final int size;

  Matrix(Map<String, List<String>> matrix) {
    int stride = 1;
    for (Map.Entry<String, List<String>> variable :
        matrix.entrySet().stream()
            .sorted(Map.Entry.comparingByKey(ALPHABETICAL.reversed()))
            .toList()) {
      axes.add(0, new Axis(variable.getKey(), variable.getValue(), stride));
      stride = (int) Math.min((long) stride * variable.getValue().size(), Integer.MAX_VALUE);
    }
    size = stride;
  }

  /** Each variable changes with every element. The first has the names. */
  Matrix(List<Map<String, String>> combinations) {
    for (String name : combinations.get(0).keySet().stream().sorted(ALPHABETICAL).toList()) {
      axes.add(
          new Axis(name, combinations.stream().map(one -> one.getOrDefault(name, "")).toList(), 1));
    }
    size = combinations.size();
  }

  /** In alphabetical order, whatever the case. */
  public List<Axis> axes() {
    return List.copyOf(axes);
  }

  /** The number of combinations, or Integer.MAX_VALUE if there are more. */
  public int size() {
    return size;
  }

  /** The variables of an element, in alphabetical order. An index past the last has none. */
  public Map<String, String> variables(int index) {
    Map<String, String> variables = new LinkedHashMap<>();
    if (index >= 0 && index < size) {
      for (Axis axis : axes) {
        variables.put(axis.name, axis.values.get(index / axis.stride % axis.values.size()));
      }
    }
    return variables;
  }
}
