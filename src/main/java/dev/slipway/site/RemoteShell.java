package dev.slipway.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Sends a request to a fresh bash on the login node and reads the replies. Nothing stays there. */
final class RemoteShell {
  /** Reads the whole script before it runs any of it, and leaves the rest of the input unread. */
  private static final String BOOTSTRAP =
      "exec bash -c 'read -r n && LC_ALL=C read -r -N \"$n\" s && eval \"$s\"'";

  private static final ScheduledThreadPoolExecutor WATCHDOG =
      new ScheduledThreadPoolExecutor(1, task -> daemon("slipway-watchdog", task));

  static {
    WATCHDOG.setRemoveOnCancelPolicy(true);
  }

  /** Bytes that follow the script on standard input. */
  interface Payload {
    Payload NONE = out -> {};

    void writeTo(OutputStream out) throws IOException;
  }

  private final Transport transport;
  private final LoginSettings settings;
  private final LoginListener listener;

  RemoteShell(Transport transport, LoginSettings settings, LoginListener listener) {
    this.transport = transport;
    this.settings = settings;
    this.listener = listener;
  }

  static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  List<Reply> send(Calls request) throws IOException {
    return send(request, Payload.NONE, settings.patience());
  }

  /** An exception leaves it open how much of the request was carried out. */
  List<Reply> send(Calls request, Payload payload, Duration patience) throws IOException {
    long began = System.nanoTime();
    try (Transport.Command command = transport.start(BOOTSTRAP)) {
      Future<?> watchdog =
          WATCHDOG.schedule(command::close, patience.toMillis(), TimeUnit.MILLISECONDS);
      try {
        return exchange(command, request, payload);
      } catch (IOException e) {
        throw watchdog.isDone() || System.nanoTime() - began >= patience.toNanos()
            ? new IOException(
                "the login node did not answer within " + patience.toSeconds() + " s", e)
            : e;
      } finally {
        watchdog.cancel(false);
        listener.called(request.verbs(), Duration.ofNanos(System.nanoTime() - began));
      }
    }
  }

  private List<Reply> exchange(Transport.Command command, Calls request, Payload payload)
      throws IOException {
    byte[] script = request.bytes(settings.hasLoginShell());
    try (OutputStream stdin = new BufferedOutputStream(command.stdin(), 1 << 15)) {
      stdin.write((script.length + "\n").getBytes(UTF_8));
      stdin.write(script);
      payload.writeTo(stdin);
    }
    List<Reply> replies = Reply.parse(new String(command.stdout().readAllBytes(), UTF_8));
    if (replies == null || replies.size() != request.verbs().size()) {
      String complaint = new String(command.stderr().readNBytes(500), UTF_8).strip();
      throw new IOException(
          "the login node's answer was cut short" + (complaint.isEmpty() ? "" : ": " + complaint));
    }
    return replies;
  }
}
