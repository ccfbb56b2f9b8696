package dev.slipway.init.job;

import dev.slipway.attempt.Effect;
import dev.slipway.site.FakeSlurm;
import dev.slipway.slurm.HostList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One job of a {@link FakeSlurm}, as its own program sees it. It passes {@link SlurmContract}. */
final class FakeController implements Slurm {
  private static final int NODES_OF_THE_CLUSTER = 4;

  /** What becomes of a call. */
  enum Fate {
    ANSWERED,
    NOT_SENT,
    ANSWER_LOST,
    COMMAND_BROKEN
  }

  final List<String> nodes;
  final Set<String> dead = new HashSet<>();
  Supplier<Fate> fate = () -> Fate.ANSWERED;
  Consumer<String> tasks;
  Runnable onVisit = () -> {};
  boolean preempted;
  boolean replaced;
  Long secondsLeft;

  private final FakeSlurm slurm;
  private final FakeSlurm.Row row;

  FakeController(FakeSlurm slurm, FakeSlurm.Row row, int nodes) {
    this.slurm = slurm;
    this.row = row;
    this.nodes = IntStream.rangeClosed(1, nodes).mapToObj(i -> "node" + i).toList();
  }

  @Override
  public SlurmAnswer<Listed> look() {
    return call(
        () ->
            replaced
                ? no()
                : new SlurmAnswer.Yes<>(new Listed(row.state, row.restarts, preempted, nodes)));
  }

  @Override
  public SlurmAnswer<Long> secondsLeft() {
    return call(() -> secondsLeft == null ? no() : new SlurmAnswer.Yes<>(secondsLeft));
  }

  @Override
  public SlurmAnswer<String> control(Effect.Control control) {
    return call(
        () -> {
          boolean pending = row.state.equals("PENDING");
          switch (control) {
            case REQUEUE, HOLD -> {
              if (pending) {
                return no();
              }
              row.requeue(control == Effect.Control.HOLD);
            }
            case CANCEL -> row.state = row.entry().ended() ? row.state : "CANCELLED";
            case CANCEL_IF_PENDING -> row.state = pending ? "CANCELLED" : row.state;
          }
          return yesIf(true);
        });
  }

  @Override
  public SlurmAnswer<String> exclude(String excluded) {
    return call(() -> yesIf(row.state.equals("PENDING")));
  }

  @Override
  public SlurmAnswer<String> couldRunWithout(String excluded) {
    return call(
        () -> yesIf(HostList.parse(excluded).size() + nodes.size() <= NODES_OF_THE_CLUSTER));
  }

  @Override
  public SlurmAnswer<String> signalTasks(String signal) {
    return call(
        () -> {
          if (tasks != null) {
            tasks.accept(signal);
          }
          return yesIf(tasks != null);
        });
  }

  @Override
  public SlurmAnswer<Visited> visit(List<String> command, List<List<String>> groups, int seconds) {
    return call(
        () -> {
          Map<String, Integer> answers = new HashMap<>();
          groups.stream()
              .filter(group -> Collections.disjoint(group, dead))
              .forEach(group -> group.forEach(node -> answers.put(node, 0)));
          onVisit.run();
          return new SlurmAnswer.Yes<>(new Visited(answers, ""));
        });
  }

  private <T> SlurmAnswer<T> call(Supplier<SlurmAnswer<T>> real) {
    Fate now = fate.get();
    if (now == Fate.NOT_SENT || now == Fate.COMMAND_BROKEN) {
      return new SlurmAnswer.Unknown<>("not sent", now == Fate.NOT_SENT);
    }
    SlurmAnswer<T> answer = row.forgotten || !slurm.rows.contains(row) ? no() : real.get();
    return now == Fate.ANSWER_LOST ? new SlurmAnswer.Unknown<>("lost", true) : answer;
  }

  private static SlurmAnswer<String> yesIf(boolean done) {
    return done ? new SlurmAnswer.Yes<>("") : no();
  }

  private static <T> SlurmAnswer<T> no() {
    return new SlurmAnswer.No<>("refused");
  }
}
