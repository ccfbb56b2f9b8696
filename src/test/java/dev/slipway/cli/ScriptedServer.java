package dev.slipway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** The plugin as a process, in the folder "work", against a server whose answers are given. */
public final class ScriptedServer implements AutoCloseable {
  /** Each request's path and query, and then its body. */
  public final List<String> queries = new CopyOnWriteArrayList<>();

  private final CountDownLatch over = new CountDownLatch(1);
  private final Path home;
  private HttpServer server;

  public ScriptedServer(Path home) {
    this.home = home;
  }

  @Override
  public void close() {
    over.countDown();
    server.stop(0);
  }

  /**
   * Answers each request with the next of these: a status, JSON, or frames and what to do between
   * them.
   */
  public void serve(String... answers) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String answer = answers[queries.size()];
          queries.add(
              URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8)
                  + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          try (exchange) {
            exchange.sendResponseHeaders(answer.equals("401") ? 401 : 200, 0);
            if (answer.matches("[A-Z](?s).*")) {
              play(answer, new FrameWriter(exchange.getResponseBody()));
            } else {
              exchange.getResponseBody().write(answer.getBytes(UTF_8));
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    server.start();
  }

  private void play(String steps, FrameWriter frames) throws IOException, InterruptedException {
    for (String step : steps.split(",")) {
      switch (step) {
        case "STALL" -> over.await();
        case "EDIT" -> Files.writeString(home.resolve("work/edited"), "mine");
        default -> frames.send(Frame.Kind.valueOf(step.split(" ")[0]), step.split(" ", 2)[1]);
      }
    }
  }

  public Process plugin(String... arguments) throws IOException {
    Files.writeString(
        home.resolve("kubeconfig"),
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        clusters: [{name: a, cluster: {server: "http://127.0.0.1:%d"}}]
        users:
          - name: a
            user:
              exec:
                apiVersion: client.authentication.k8s.io/v1beta1
                command: sh
                args:
                  - -c
                  - |
                    echo >>'%s/logins'
                    echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": {"token": "t"}}'
        """
            .formatted(server.getAddress().getPort(), home));
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KubectlSlurm.class.getName(),
                "--kubeconfig=" + home.resolve("kubeconfig")));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(Files.createDirectories(home.resolve("work")).toFile())
        .start();
  }
}
