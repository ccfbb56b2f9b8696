package dev.slipway.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Calls of the login-node scripts that travel in one round trip. */
final class Calls {
  private static final String REPLY =
      Shell.script("site/reply.sh") + Shell.script("shell/expand.sh");
  private static final String FILES =
      REPLY + Shell.script("shell/claim.sh") + Shell.script("site/directory.sh");
  private static final String SLURM = FILES + Shell.script("site/slurm.sh");
  private static final String SETUP = REPLY + Shell.script("site/setup.sh");
  private static final String LOGIN = Shell.script("site/login.sh");

  private final StringBuilder script;
  private final boolean needsLogin;
  private final List<String> verbs = new ArrayList<>();

  private Calls(String functions, boolean needsLogin) {
    this.script = new StringBuilder(functions);
    this.needsLogin = needsLogin;
  }

  /** For the functions of directory.sh. */
  static Calls files() {
    return new Calls(FILES, false);
  }

  /** For those of slurm.sh as well. It travels in one variable, so it must stay under 128 KiB. */
  static Calls slurm() {
    return new Calls(SLURM, true);
  }

  /** For the functions of setup.sh. */
  static Calls setup(boolean needsLogin) {
    return new Calls(SETUP, needsLogin);
  }

  Calls call(String verb, String... arguments) {
    return call(verb, List.of(arguments));
  }

  Calls call(String verb, List<String> arguments) {
    verbs.add(verb);
    script.append("call ").append(verb).append(' ').append(Shell.words(arguments)).append('\n');
    return this;
  }

  /** A call whose first arguments are the state directory and the key of a job. */
  Calls call(String verb, JobDirectory job, String... more) {
    return call(
        verb, Stream.concat(Stream.of(job.stateDir(), job.key()), Stream.of(more)).toList());
  }

  List<String> verbs() {
    return verbs;
  }

  byte[] bytes(boolean hasLoginShell) {
    String text = script + "say end\n";
    return (needsLogin && hasLoginShell ? LOGIN + "logged_in " + Shell.quote(text) : text)
        .getBytes(UTF_8);
  }
}
