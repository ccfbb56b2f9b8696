package dev.slipway.init.processes;

import dev.slipway.init.launcher.Signals;
import java.util.ArrayList;
import java.util.List;

/** Finds out, before it matters, that nothing in a task handles the checkpoint signal. */
public final class HandlerCheck {
  /** Those that {@code checkpoint.signal} can name. */
  private static final List<String> CHOICES = List.of("USR1", "USR2", "TERM", "INT", "HUP");

  private HandlerCheck() {}

  /** What a look at a task's processes shows. */
  public sealed interface Finding {
    /** A program handles the signal. */
    record Handled() implements Finding {}

    /** The program may be yet to install its handler. */
    record TooEarly() implements Finding {}

    /** Nothing handles the signal, and these others are handled. */
    record Unhandled(List<String> handled) implements Finding {}
  }

  public static Finding of(int process, int signal, int orElse, boolean last) {
    ProcessTree workload = CheckpointSignal.settled(process, signal);
    return of(workload, CheckpointSignal.choose(workload, signal, orElse), last);
  }

  /**
   * A program that handles TERM and a USR signal, as Lightning does, has made its choice. USR1 by
   * itself may be NCCL's.
   */
  static Finding of(ProcessTree workload, int signal, boolean last) {
    if (Recipients.exist(workload, signal)) {
      return new Finding.Handled();
    }
    List<String> handled = new ArrayList<>();
    for (String name : CHOICES) {
      if (Recipients.exist(workload, Signals.number(name, name))) {
        handled.add(name);
      }
    }
    boolean chosen = handled.contains("TERM") && handled.get(0).startsWith("USR");
    return last || chosen ? new Finding.Unhandled(handled) : new Finding.TooEarly();
  }
}
