package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.shell.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A shell on the login node that runs one command after another. Entering the sandbox and reading a
 * profile for each would take most of a core while tests poll. It ends with its input, and so with
 * us.
 */
final class LoginShell {
  private static final String LOOP =
      """
      files=$(mktemp -d); trap 'rm -r $files' EXIT; echo ready
      while IFS= read -r -d '' words; do
        eval "timeout --kill-after=5 600 env -- $words" </dev/null >$files/out 2>$files/err
        echo $?; for file in out err; do base64 -w0 $files/$file; echo; done; rm $files/{out,err}
      done
      """;
  private static final Map<String, Queue<LoginShell>> IDLE = new ConcurrentHashMap<>();

  private final Process process;
  private final BufferedReader replies;

  private LoginShell(String user) throws IOException {
    process =
        Sandbox.command(List.of("login", "--user", user), "bash", "-c", LOOP)
            .redirectErrorStream(true)
            .start();
    replies = process.inputReader(UTF_8);
    StringBuilder said = new StringBuilder();
    for (String line = replies.readLine(); !"ready".equals(line); line = replies.readLine()) {
      if (line == null) {
        throw new IOException("no shell for " + user + ": " + said);
      }
      said.append(line).append('\n');
    }
  }

  static Sandbox.Result run(String user, List<String> command) {
    Queue<LoginShell> idle = IDLE.computeIfAbsent(user, any -> new ConcurrentLinkedQueue<>());
    try {
      LoginShell shell = idle.poll();
      shell = shell != null ? shell : new LoginShell(user);
      Sandbox.Result result = shell.run(command);
      idle.add(shell);
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Sandbox.Result run(List<String> command) throws IOException {
    process.getOutputStream().write((Shell.words(command) + "\0").getBytes(UTF_8));
    process.getOutputStream().flush();
    String code = replies.readLine();
    // The shell tells of a command that a signal has ended.
    while (code != null && !code.matches("[0-9]+")) {
      code = replies.readLine();
    }
    return new Sandbox.Result(Integer.parseInt(code), text(), text());
  }

  private String text() throws IOException {
    return new String(Base64.getDecoder().decode(replies.readLine()), UTF_8);
  }
}
