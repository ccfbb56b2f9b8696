package dev.slipway.site;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.run.ChangeableOption;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * A controller's queue and its accounting, in memory. Nothing in it moves unless a test moves it.
 */
public final class FakeSlurm {
  public final List<Row> rows = new ArrayList<>();
  public boolean accounting = true;
  public int calls;

  /** Given what sbatch would answer if it were called, gives its answer. It need not call it. */
  public BiFunction<FakeRun, Supplier<SbatchAnswer>, SbatchAnswer> sbatch =
      (run, real) -> real.get();

  private int lastId;

  /** A job, or one element of an array. */
  public static final class Row {
    public FakeRun run;
    public String id;
    public int element;
    public String dependency;
    public String state = "PENDING";
    public boolean held;
    public boolean terminated;
    public boolean forgotten;
    public int restarts;

    public QueueEntry entry() {
      return new QueueEntry(
          id,
          element < 0 ? null : "" + element,
          state,
          held ? "JobHeldUser" : dependency.isEmpty() ? "None" : "Dependency",
          0,
          restarts,
          null,
          null,
          "",
          requireNonNullElse(run.options().inForce().get(ChangeableOption.PARTITION), "main"),
          "UNLIMITED",
          run.directory.batch());
    }

    public void requeue(boolean hold) {
      state = "PENDING";
      held = hold;
      terminated = false;
      restarts++;
    }
  }

  SbatchAnswer submit(FakeRun run, String dependency) {
    calls++;
    return sbatch.apply(run, () -> accept(run, dependency));
  }

  public List<Row> live(FakeRun run) {
    return rows.stream().filter(row -> row.run == run && !row.entry().ended()).toList();
  }

  /** The rows that an argument of scancel or scontrol names. Neither takes a step. */
  List<Row> named(String target) {
    assertThat(target).doesNotContain(":");
    String[] parts = target.split("_");
    IndexSet elements = parts.length == 1 ? null : IndexSet.parse(parts[1]);
    return rows.stream()
        .filter(row -> row.id.equals(parts[0]) && !row.forgotten)
        .filter(row -> elements == null || elements.stream().anyMatch(one -> one == row.element))
        .toList();
  }

  private SbatchAnswer accept(FakeRun run, String dependency) {
    if (run.text("arguments").contains("--partition=nowhere")) {
      return new SbatchAnswer.Refused("invalid partition specified: nowhere");
    }
    if (!dependency.isEmpty()
        && rows.stream().noneMatch(row -> dependency.endsWith(":" + row.id))) {
      return new SbatchAnswer.Refused("Job dependency problem");
    }
    String id = "" + ++lastId;
    String indices = run.text("indices");
    for (int element :
        indices == null ? new int[] {-1} : IndexSet.parse(indices).stream().toArray()) {
      Row row = new Row();
      row.run = run;
      row.id = id;
      row.element = element;
      row.dependency = dependency;
      rows.add(row);
    }
    return new SbatchAnswer.Accepted(id);
  }
}
