package dev.slipway.init.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slipway.launch.Launch;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * The static program in src/main/c/launcher, which carries out orders. A message either way is a
 * length and NUL-terminated words.
 */
public final class Launcher {
  private final DataInputStream in;
  private final OutputStream out;
  private final List<String> facts;
  private final List<String> arguments;
  private final List<String> environment;

  /** Whose output or failure an order is about. */
  public enum Party {
    TASK("0"),
    SERVICE("1");

    private final String word;

    Party(String word) {
      this.word = word;
    }
  }

  public Launcher(InputStream in, OutputStream out) {
    this.in = new DataInputStream(in);
    this.out = out;
    facts = hear();
    arguments = hear();
    environment = hear();
  }

  public int process() {
    return Integer.parseInt(facts.get(0));
  }

  public int user() {
    return (int) Long.parseLong(facts.get(1));
  }

  public String hostName() {
    return facts.get(2);
  }

  /** The task's current directory, or nothing if that is gone. */
  public String directory() {
    return facts.get(3);
  }

  /** The lowest descriptor that the task did not inherit. */
  public int unusedDescriptor() {
    return Integer.parseInt(facts.get(4));
  }

  public List<String> arguments() {
    return arguments;
  }

  public List<String> environment() {
    return environment;
  }

  public void print(String text) {
    tell("print", 1, text);
  }

  /** Writes a line to stderr, or to the task's log. */
  public void say(String line) {
    printError("slipway-init: " + line + "\n");
  }

  public void printError(String text) {
    tell("print", 2, text);
  }

  /** Failures and stops are recorded from now on; {@code unique} names this task's drafts. */
  public void reportInto(File directory, String unique) {
    tell("report", directory, unique);
  }

  /** The lines that start the failure record, should that party fail first. */
  public void describe(Party party, String lines) {
    tell("describe", party.word, lines);
  }

  /**
   * The workload will be a child.
   *
   * @param checkpoint a signal's number, or 0
   * @param orElse what a task gets in its place if it handles only this one, or 0
   */
  public void supervise(int graceSeconds, int checkpoint, int orElse, int warningSeconds) {
    tell("supervise", graceSeconds, checkpoint, orElse, warningSeconds);
  }

  /**
   * The task's output is watched for a hang.
   *
   * @param judges whether this supervisor decides for the whole job
   */
  public void watch(Launch.Watchdog watchdog, boolean judges, int holdSeconds) {
    tell(
        "watch",
        judges ? 1 : 0,
        watchdog.silenceSeconds(),
        watchdog.startSeconds(),
        holdSeconds,
        watchdog.pattern(),
        watchdog.diagnose());
  }

  /**
   * The workload is killed so soon after the record says that its attempt is over.
   *
   * @param byNetwork and also so soon after contact with the other tasks is lost
   */
  public void lease(int seconds, String record, boolean byNetwork) {
    String name = "slipway-lease-" + user() + "-" + record.length() + "-" + record.hashCode();
    tell("lease", seconds, record, name, byNetwork ? 1 : 0);
  }

  /**
   * The supervisor will look for the checkpoint signal's handler, and record that there is none.
   */
  public void checkHandler(int rank, File record, File notify) {
    tell("check-handler", rank, record, notify);
  }

  /** Appends a party's stdout and stderr to the file, by way of a scratch directory if given. */
  public void output(Party party, File file, String scratch) {
    tell("output", party.word, file, scratch);
  }

  /** Has the guard remove a socket, and the folder that it is alone in. */
  public void removeAtEnd(String socket) {
    tell("socket", socket);
  }

  public void enter(File directory) {
    tell("enter", directory);
  }

  /** Starts the service, with the announcement pipe as {@code descriptor} unless that is -1. */
  public void startService(List<String> command, List<String> entries, int descriptor) {
    tell("environment", entries);
    tell("service", descriptor, command);
  }

  /** The service's exit code if it has ended since the last call, or -1. */
  public int serviceExit() {
    try {
      return in.available() == 0 ? -1 : Integer.parseInt(hear().get(0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** This task has the role that the job completes with. */
  public void decideCompletion() {
    tell("decide");
  }

  /**
   * Has rank 0's supervisor listen for the others, and returns its port. Comes before a service.
   */
  public int listen(String token, boolean loopbackOnly, int tasks, int deciders, int seconds) {
    tell("listen", token, loopbackOnly ? 1 : 0, tasks, deciders, seconds);
    return Integer.parseInt(hear().get(0));
  }

  /** Connects this task's supervisor to rank 0's, at an address in digits. */
  public void join(String token, String address, int port, int seconds) {
    tell("join", token, address, port, seconds);
  }

  /**
   * Ends the JVM and runs the workload. Under --report, its pid and the lines go in {@code record}.
   */
  public void run(List<String> command, List<String> entries, String record, String lines) {
    tell("environment", entries);
    tell("run", record, lines, command);
  }

  public void fail(Party party, int exitCode, String message) {
    tell("fail", party.word, exitCode, message);
  }

  public void exit(int code) {
    tell("exit", code);
  }

  /** Under {@code job}: starts a child of a kind that job.c knows, and returns its process id. */
  public int start(String kind, List<String> command, List<String> entries) {
    tell("start", kind, command.size(), command, "", entries);
    return Integer.parseInt(hear().get(0));
  }

  /** Under {@code job-work}: starts an element, by whose slot it is then known. */
  public void startElement(
      int slot,
      String label,
      String directory,
      String cpus,
      List<String> command,
      List<String> entries) {
    tell("element", slot, label, directory, cpus, command.size(), command, "", entries);
  }

  /** Under {@code job-work}: the size of the log, and why it cannot be written, or nothing. */
  public List<String> flush() {
    tell("flush");
    return hear();
  }

  public void kill(int process, int signal) {
    tell("kill", process, signal);
  }

  /** Under {@code job}: "signal" NUMBER; "exit" PID CODE CPU_MILLIS OUTPUT ERRORS; or "nothing". */
  public List<String> await(long millis) {
    tell("await", millis);
    return hear();
  }

  private void tell(Object... words) {
    StringBuilder text = new StringBuilder("....");
    for (Object word : words) {
      for (Object each : word instanceof List<?> list ? list : List.of(word)) {
        text.append(each.toString().replace('\0', '?')).append('\0');
      }
    }
    byte[] message = text.toString().getBytes(ISO_8859_1);
    ByteBuffer.wrap(message).putInt(message.length - Integer.BYTES);
    try {
      out.write(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> hear() {
    try {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      List<String> words = Arrays.asList(new String(bytes, ISO_8859_1).split("\0", -1));
      return words.subList(0, words.size() - 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
