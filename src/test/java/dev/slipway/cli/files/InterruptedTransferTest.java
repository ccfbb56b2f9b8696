package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.slipway.cli.KubectlSlurm;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin as a process, against a server that cuts it off at chosen points. */
class InterruptedTransferTest {
  private final List<String> queries = new CopyOnWriteArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private HttpServer server;

  @TempDir Path home;

  @AfterEach
  void stop() {
    over.countDown();
    server.stop(0);
  }

  @Test
  void aCopyRenewsItsTokenOnA401AndGoesOnFromWhereItWas() throws Exception {
    serve("ENTRY FILE 6 7 ,DATA abc", "401", "DATA def,EXIT 0");
    assertThat(plugin("cp", "a:model", "model").waitFor()).isZero();
    assertThat(home.resolve("work/model")).hasContent("abcdef");
    assertThat(queries.get(2)).contains("from=3 FILE 6 7 ");
    assertThat(Files.readAllLines(home.resolve("logins"))).hasSize(2);
  }

  @Test
  void aSignalLeavesNoPartOfAFile() throws Exception {
    serve("ENTRY FILE 6 7 ,DATA abc,STALL");
    Process copy = plugin("cp", "a:model", "model");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> home.resolve("work").toFile().list().length == 1);
    copy.toHandle().destroy();
    copy.waitFor();
    assertThat(home.resolve("work")).isEmptyDirectory();
  }

  @Test
  void runLosesAndRepeatsNoOutputAndFetchesOverNoEdit() throws Exception {
    String job =
        "{\"metadata\": {\"name\": \"a\"}, \"status\": {\"phase\": \"Succeeded\", \"startTime\": \"t\"}}";
    serve(
        job,
        "DATA one\ntw,POSITION 6 rank-0.log,DATA o\n",
        "EDIT,DATA o\n,POSITION 8 rank-0.log,STDERR srun\n,POSITION 5 slurm.log,EXIT 0",
        job,
        "ENTRY FILE 3 7 edited,DATA job,ENTRY FILE 3 7 out/made,DATA job,EXIT 0");
    Process run = plugin("run", "--no-source", "--fetch", "**", "--", "true");
    assertThat(run.getInputStream()).hasBinaryContent("one\ntwo\n".getBytes(UTF_8));
    assertThat(new String(run.getErrorStream().readAllBytes(), UTF_8))
        .contains("srun\n", "edited here meanwhile");
    assertThat(queries.get(2)).contains("from=6 rank-0.log", "openLine=rank-0.log");
    assertThat(home.resolve("work/edited")).hasContent("mine");
    assertThat(home.resolve("work/out/made")).hasContent("job");
  }

  /**
   * Answers each request with the next of these: a status, JSON, or frames and what to do between
   * them.
   */
  private void serve(String... answers) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String answer = answers[queries.size()];
          queries.add(URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8));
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

  private Process plugin(String... arguments) throws IOException {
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
        .directory(Files.createDirectory(home.resolve("work")).toFile())
        .start();
  }
}
