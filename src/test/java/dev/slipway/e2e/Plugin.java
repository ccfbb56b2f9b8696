package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** The plugin as kubectl runs it, and the jobs that its tests look at. */
final class Plugin {
  private Plugin() {}

  static Sandbox.Result slurm(String... arguments) {
    return slurmWithInput("", arguments);
  }

  static Sandbox.Result slurmWithInput(String input, String... arguments) {
    return Sandbox.execute(input, Sandbox.command(List.of("run", "kubectl", "slurm"), arguments));
  }

  /** The one line with which a command must have failed. */
  static String mistake(String... arguments) {
    Sandbox.Result result = slurm(arguments);
    assertThat(result.exitCode()).as(result.toString()).isEqualTo(1);
    assertThat(result.stderr()).hasLineCount(1);
    return result.stderr();
  }

  /** Creates a job whose spec is given as YAML, and returns its name. */
  static String create(String namespace, String prefix, String spec) {
    return Job.named(prefix).in(namespace).create(spec).name();
  }

  /** Returns once a job has written each of these texts. */
  static void awaitLog(String namespace, String name, String... texts) {
    try (Running logs = Running.slurm("logs", "-f", "-n", namespace, name)) {
      Arrays.stream(texts).forEach(logs::expect);
    }
  }

  /** A command that the test watches and types to. Its two outputs are merged. */
  static final class Running implements AutoCloseable {
    private final Process process;
    private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
    private final Thread reader;

    Running(String... command) {
      try {
        process = Sandbox.command(List.of("run"), command).redirectErrorStream(true).start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      reader = new Thread(new FutureTask<>(() -> process.getInputStream().transferTo(seen)));
      reader.start();
    }

    static Running slurm(String... arguments) {
      return new Running(
          Stream.concat(Stream.of("kubectl", "slurm"), Stream.of(arguments))
              .toArray(String[]::new));
    }

    /**
     * Tests that were started in the background ignore SIGINT, which a user's terminal does not.
     */
    static Running onTerminal(String shellLine) {
      return new Running(
          "env",
          "--default-signal=INT,QUIT",
          "TERM=xterm",
          "SHELL=/bin/sh",
          "script",
          "-qefc",
          shellLine,
          "/dev/null");
    }

    String output() {
      return seen.toString(UTF_8);
    }

    void expect(String text) {
      Instant deadline = Instant.now().plus(Job.PATIENCE);
      await()
          .forever()
          .until(
              () ->
                  output().contains(text) || !reader.isAlive() || Instant.now().isAfter(deadline));
      assertThat(output()).contains(text);
    }

    void type(String keys) throws IOException {
      process.getOutputStream().write(keys.getBytes(UTF_8));
      process.getOutputStream().flush();
    }

    int exitCode() {
      await().atMost(Job.PATIENCE).until(() -> !process.isAlive() && !reader.isAlive());
      return process.exitValue();
    }

    @Override
    public void close() {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
