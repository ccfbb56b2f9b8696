package dev.slipway.init.launcher;

import dev.slipway.init.input.InitFailure;
import java.util.List;
import java.util.Locale;

/** Linux's signal numbers, which are the same on x86, Arm, POWER and RISC-V. */
public final class Signals {
  private static final List<String> NAMES =
      List.of(
          "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
              .split(" ", -1));

  public static final int KILL = 9;
  public static final int TERM = 15;
  public static final int URG = 23;

  private static final List<String> FOR_SCRIPTS =
      List.of("HUP INT QUIT ABRT USR1 USR2 ALRM TERM URG XCPU WINCH".split(" ", -1));

  private Signals() {}

  /** Whether somebody may mean it for a user's script, when it comes to the batch script. */
  public static boolean isForScripts(int signal) {
    return signal <= NAMES.size() && FOR_SCRIPTS.contains(NAMES.get(signal - 1));
  }

  /** The number of a signal that a supervisor can pass on, named with or without SIG. */
  public static int number(String source, String text) {
    String upper = text.toUpperCase(Locale.ROOT);
    String name = upper.startsWith("SIG") ? upper.substring(3) : upper;
    if (!NAMES.contains(name) || List.of("KILL", "STOP", "CHLD").contains(name)) {
      throw InitFailure.of(source, text, "expected a signal that can be passed on, such as USR2");
    }
    return NAMES.indexOf(name) + 1;
  }
}
