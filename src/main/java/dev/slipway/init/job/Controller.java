package dev.slipway.init.job;

import dev.slipway.attempt.Effect;
import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.Standing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks Slurm until it answers, and never about a job that is not this start's. */
final class Controller {
  private static final int PAUSE_SECONDS = 5;

  /** For a failure that is not known to pass, such as a command that is missing. */
  private static final int MOST_TRIES = 4;

  private final BatchStart job;
  private final Slurm slurm;
  private final Waiter waiter;

  Controller(BatchStart job, Slurm slurm, Waiter waiter) {
    this.job = job;
    this.slurm = slurm;
    this.waiter = waiter;
  }

  /** SIGTERM ends the wait for an answer, since it is one. */
  Standing standing() {
    SlurmAnswer<Slurm.Listed> answer = look(true);
    if (answer instanceof SlurmAnswer.Yes<Slurm.Listed> yes) {
      return !runs(yes.value())
          ? Standing.ENDING
          : yes.value().preempted() ? Standing.PREEMPTED : Standing.RUNNING;
    }
    return answer instanceof SlurmAnswer.No ? Standing.FORGOTTEN : Standing.UNKNOWN;
  }

  /** How many seconds the job may still run, or null if Slurm names no end. */
  @Nullable Long secondsLeft() {
    SlurmAnswer<Long> answer;
    int tries = 0;
    do {
      answer = slurm.secondsLeft();
    } while (!waiter.terminated() && mustRepeat(answer, ++tries));
    return answer instanceof SlurmAnswer.Yes<Long> yes ? yes.value() : null;
  }

  /** The nodes that Slurm still gives to this start, or none if it does not say that it runs. */
  List<String> nodes() {
    return look(true) instanceof SlurmAnswer.Yes<Slurm.Listed> yes && runs(yes.value())
        ? yes.value().nodes()
        : List.of();
  }

  /**
   * Whether it was done, or there is no job to do it to. A requeue whose answer was lost must not
   * reach the job's next start.
   */
  boolean control(Effect.Control control) {
    boolean requeues = control == Effect.Control.REQUEUE || control == Effect.Control.HOLD;
    SlurmAnswer<String> answer;
    int tries = 0;
    do {
      SlurmAnswer<Slurm.Listed> found = look(false);
      if (!(found instanceof SlurmAnswer.Yes<Slurm.Listed> listed)) {
        return found instanceof SlurmAnswer.No;
      }
      if (requeues && listed.value().restarts() > job.restarts()) {
        return true;
      }
      answer = slurm.control(control);
    } while (mustRepeat(answer, ++tries));
    return isYes(answer);
  }

  void exclude(String suspects) {
    SlurmAnswer<String> answer;
    int tries = 0;
    do {
      if (!(look(false) instanceof SlurmAnswer.Yes)) {
        return;
      }
      answer = slurm.exclude(withOwnExclusion(suspects));
    } while (mustRepeat(answer, ++tries));
    isYes(answer);
  }

  /** After SIGTERM there is no time to wait for an answer, and without one a node stays in use. */
  boolean couldRunWithout(String suspects) {
    if (suspects.isEmpty()) {
      return true;
    }
    SlurmAnswer<String> answer;
    int tries = 0;
    do {
      answer = slurm.couldRunWithout(withOwnExclusion(suspects));
    } while (!waiter.terminated() && mustRepeat(answer, ++tries));
    return answer instanceof SlurmAnswer.Yes;
  }

  void signalTasks(String signal) {
    SlurmAnswer<String> answer;
    int tries = 0;
    do {
      if (!(look(true) instanceof SlurmAnswer.Yes<Slurm.Listed> listed) || !runs(listed.value())) {
        return;
      }
      answer = slurm.signalTasks(signal);
    } while (mustRepeat(answer, ++tries));
    isYes(answer);
  }

  /**
   * Has each node run a command, and returns the answers. A controller that has just started
   * refuses steps even on this node, until the nodes have registered.
   */
  Slurm.Visited visit(List<String> command, List<String> nodes, int seconds) {
    Slurm.Visited visited = visitInGroups(command, nodes, seconds);
    for (int tries = 1; tries < MOST_TRIES && isTooSoon(visited); tries++) {
      waiter.sleep(PAUSE_SECONDS * 1000L);
      visited = visitInGroups(command, nodes, seconds);
    }
    return visited;
  }

  private boolean isTooSoon(Slurm.Visited visited) {
    return !waiter.terminated()
        && !visited.answers().containsKey(job.node())
        && new JobLog(visited.messages()).namesANodeThatIsNotUp();
  }

  /** One dead node spoils a step for all, so the silent are asked again in ever smaller groups. */
  private Slurm.Visited visitInGroups(List<String> command, List<String> nodes, int seconds) {
    Map<String, Integer> answers = new HashMap<>();
    StringBuilder messages = new StringBuilder();
    List<List<String>> groups = List.of(nodes);
    int tries = 0;
    while (!groups.isEmpty() && !waiter.terminated()) {
      SlurmAnswer<Slurm.Visited> answer = slurm.visit(command, groups, seconds);
      if (answer instanceof SlurmAnswer.Yes<Slurm.Visited> yes) {
        answers.putAll(yes.value().answers());
        messages.append(yes.value().messages());
        // Where not even this node answers, srun may have waited for the controller in vain.
        groups = answers.isEmpty() && ++tries == 1 ? groups : split(groups, answers.keySet());
      } else {
        waiter.sleep(PAUSE_SECONDS * 1000L);
      }
      groups = groups.isEmpty() || nodes().isEmpty() ? List.of() : groups;
    }
    return new Slurm.Visited(answers, messages.toString());
  }

  private static List<List<String>> split(List<List<String>> groups, Set<String> answered) {
    List<List<String>> smaller = new ArrayList<>();
    for (List<String> group : groups) {
      List<String> silent = new ArrayList<>(group);
      silent.removeAll(answered);
      int size = (silent.size() + 7) / 8;
      for (int i = 0; group.size() > 1 && i < silent.size(); i += size) {
        smaller.add(silent.subList(i, Math.min(silent.size(), i + size)));
      }
    }
    return smaller;
  }

  private SlurmAnswer<Slurm.Listed> look(boolean untilTerminated) {
    SlurmAnswer<Slurm.Listed> answer;
    int tries = 0;
    do {
      answer = slurm.look();
    } while (!(untilTerminated && waiter.terminated()) && mustRepeat(answer, ++tries));
    if (answer instanceof SlurmAnswer.Unknown<Slurm.Listed> unknown) {
      waiter.say(unknown.why());
    }
    return answer;
  }

  private boolean runs(Slurm.Listed listed) {
    return listed.state().equals("RUNNING") && listed.restarts() == job.restarts();
  }

  /** Pauses if it must. */
  private boolean mustRepeat(SlurmAnswer<?> answer, int tries) {
    if (answer instanceof SlurmAnswer.Unknown<?> unknown
        && (unknown.passing() || tries < MOST_TRIES)) {
      waiter.sleep(PAUSE_SECONDS * 1000L);
      return true;
    }
    return false;
  }

  /** Says why not, in the job's log. */
  private boolean isYes(SlurmAnswer<?> answer) {
    if (answer instanceof SlurmAnswer.No<?> no) {
      waiter.say(no.why());
    } else if (answer instanceof SlurmAnswer.Unknown<?> unknown) {
      waiter.say(unknown.why());
    }
    return answer instanceof SlurmAnswer.Yes;
  }

  private String withOwnExclusion(String suspects) {
    String own = job.settings().exclude();
    return own.isEmpty() || suspects.isEmpty() ? own + suspects : own + "," + suspects;
  }
}
