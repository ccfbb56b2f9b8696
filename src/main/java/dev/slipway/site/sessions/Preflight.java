package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Asks a login node about a job without submitting it, and about its own health. */
public record Preflight(LoginAccess login) {
  /** Whether a command succeeded, and what it said. */
  public record Outcome(boolean ok, String words) {}

  /** The first bytes of a script on the cluster. */
  public byte[] readScript(String workingDir, String path, int most) throws IOException {
    return login.run(List.of("read_script", workingDir, path, Integer.toString(most)));
  }

  /** The answer of {@code sbatch --test-only}. */
  public Outcome testOnly(String workingDir, String script, List<String> options)
      throws IOException {
    List<String> call = new ArrayList<>(List.of("test_only", workingDir, script));
    call.addAll(options);
    return outcome(new String(login.run(call), UTF_8));
  }

  /** The outcomes of the checks named state, init and slurm. */
  public Map<String, Outcome> examine(String stateDir, String initDir) throws IOException {
    return new String(login.run(List.of("examine", stateDir, initDir)), UTF_8)
        .lines()
        .map(line -> line.split(" ", 3))
        .collect(
            Collectors.toMap(
                line -> line[0], line -> new Outcome(line[1].equals("0"), line[2].strip())));
  }

  static Outcome outcome(String output) {
    List<String> lines = output.lines().toList();
    String exitCode = lines.get(lines.size() - 1);
    String words =
        lines.subList(0, lines.size() - 1).stream()
            // The id is one that no job will have.
            .map(line -> line.replaceFirst("^sbatch: (error: |Job \\d+ )?", "").strip())
            .filter(line -> !line.isEmpty())
            .collect(Collectors.joining("; "));
    return new Outcome(
        exitCode.equals("0"), words.isEmpty() ? "sbatch exited with " + exitCode : words);
  }
}
