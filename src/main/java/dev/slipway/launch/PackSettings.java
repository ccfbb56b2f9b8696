package dev.slipway.launch;

import dev.slipway.attempt.RestartPolicy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a launch file that is about a packed array's elements. Text is held as bytes, one to
 * a char.
 *
 * @param slots how many elements a worker runs at once
 * @param workers how many there are when all allocations run
 * @param seconds an element's time limit, or 0
 * @param cpus an element's
 * @param binding the init's options for the elements of a node
 * @param subfolder where an element works, from its own folder; null unless it has one and works
 *     there
 * @param copiesSource whether such a folder begins as a copy of the source
 */
public record PackSettings(
    List<String> command,
    List<Axis> sweep,
    RestartPolicy restart,
    int slots,
    int workers,
    int seconds,
    int graceSeconds,
    int cpus,
    List<String> binding,
    @Nullable String subfolder,
    boolean copiesSource) {
  private static final int MOST = Integer.MAX_VALUE;

  /** A variable of a sweep, each of whose values so many consecutive elements share. */
  public record Axis(String name, int stride, List<String> values) {
    public String valueAt(int index) {
      return values.get(index / stride % values.size());
    }
  }

  static PackSettings parse(LaunchFields packing) {
    List<Axis> sweep = new ArrayList<>();
    for (LaunchFields axis : packing.objects("sweep")) {
      sweep.add(new Axis(axis.name("name"), axis.number("stride", MOST, 1), axis.words("values")));
    }
    return new PackSettings(
        packing.words("command"),
        sweep,
        JobSettings.restart(packing.object("restart")),
        packing.number("slots", MOST, 1),
        packing.number("workers", MOST, 1),
        packing.number("seconds", MOST, 0),
        packing.number("graceSeconds", MOST, 0),
        packing.number("cpus", MOST, 1),
        packing.words("binding"),
        packing.text("subfolder"),
        packing.flag("copiesSource"));
  }
}
