package dev.slipway.init.job;

import dev.slipway.init.input.Environment;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.launcher.Signals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The real node, through the launcher's job.c. */
final class LauncherHost implements Host {
  private static final long LONGEST_WAIT_MILLIS = 1_000_000;

  private final Launcher launcher;

  /** Those that came while a command was being waited for. */
  private final Queue<Event> events = new ArrayDeque<>();

  LauncherHost(Launcher launcher) {
    this.launcher = launcher;
  }

  @Override
  public int start(Kind kind, List<String> command, Environment env) {
    return launcher.start(kind == Kind.SCRIPT ? "script" : "step", command, env.entries());
  }

  @Override
  public void kill(int process, int signal) {
    launcher.kill(process, signal);
  }

  @Override
  public @Nullable Event await(long millis) {
    return events.isEmpty() ? Host.event(next(millis)) : events.remove();
  }

  @Override
  public List<Printed> run(
      List<List<String>> commands, Environment env, int seconds, boolean shielded) {
    List<Integer> processes = new ArrayList<>();
    for (List<String> command : commands) {
      processes.add(launcher.start(shielded ? "command" : "visit", command, env.entries()));
    }
    Printed[] printed = new Printed[processes.size()];
    long deadline = System.nanoTime() / 1_000_000 + seconds * 1000L;
    boolean late = false;
    for (int left = printed.length; left > 0; ) {
      long millis = deadline - System.nanoTime() / 1_000_000;
      if (!late && millis <= 0) {
        late = true;
        for (int i = 0; i < printed.length; i++) {
          if (printed[i] == null) {
            kill(-processes.get(i), Signals.KILL);
          }
        }
      }
      List<String> words = next(late ? LONGEST_WAIT_MILLIS : millis);
      Event event = Host.event(words);
      if (event instanceof Exited exit && processes.contains(exit.process())) {
        Integer code =
            late && exit.code() == 128 + Signals.KILL ? null : Integer.valueOf(exit.code());
        printed[processes.indexOf(exit.process())] = new Printed(code, words.get(4), words.get(5));
        left--;
      } else if (event != null) {
        events.add(event);
      }
    }
    return List.of(printed);
  }

  @Override
  public void log(String text) {
    launcher.printError(text);
  }

  @Override
  public long millis() {
    return System.currentTimeMillis();
  }

  private List<String> next(long millis) {
    return launcher.await(Math.max(0, Math.min(millis, LONGEST_WAIT_MILLIS)));
  }
}
