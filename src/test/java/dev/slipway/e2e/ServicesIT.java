package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServicesIT {
  private static final String TOKEN = "open-sesame";

  @BeforeAll
  static void keepTokens() {
    Served.keepToken("chat-token", TOKEN + "\\n");
    Served.keepToken("jupyter", TOKEN);
  }

  @Test
  void llamaStreamsToAnOpenAiClientThroughARenewal() throws IOException {
    Sandbox.login(Served.SERVERS + "python", Served.PROGRAMS + "tiny_model.py", "chat.gguf").ok();
    try (Served chat =
            Served.example(
                "examples/service.yaml",
                "chat",
                "timeLimit: 12h",
                "timeLimit: 2m\n      env: [{name: LLAMA_ARG_THREADS, value: '1'}]");
        Plugin.Running client = Served.python("chat.py", "http://" + chat.address(), TOKEN)) {
      client.expect("streamed");
      Job first = chat.best();

      first.fails("Cancelled");

      assertThat(Served.finish(client).lines())
          .hasSizeGreaterThan(10)
          .allMatch(line -> line.matches("streamed [a-z]{30}"));
      assertThat(chat.best()).isNotEqualTo(first);
    }
  }

  @Test
  void aRequestWakesAServiceFromZeroAndIdlenessFreesItsNode() throws IOException {
    try (Served idle =
        Served.example(
            "examples/on-demand.yaml", "on-demand", "idleSeconds: 900", "idleSeconds: 3")) {
      idle.shows("ScaledToZero", "");
      assertThat(idle.get("/")).endsWith(" 401");
      assertThat(idle.status().replicas()).isZero();

      assertThat(idle.get("/", "--oauth2-bearer", TOKEN))
          .contains("Directory listing")
          .endsWith(" 200");

      idle.settles(0);
    }
  }

  @Test
  void jupyterRunsAKernelOverAWebSocket() throws IOException {
    try (Served jupyter = Served.example("examples/jupyter.yaml", "jupyter", "8h", "1h");
        Plugin.Running kernel = Served.python("kernel.py", jupyter.address(), TOKEN)) {
      assertThat(kernel.exitCode()).as(kernel.output()).isZero();
      assertThat(kernel.output().strip()).isEqualTo(jupyter.best().status().jobId());
    }
  }

  @Test
  void callersNeedTheTokenAndThePluginReachesAReplica(@TempDir Path local) throws IOException {
    String secret = Job.unique("token");
    String jobId;
    String socket;
    Job replica;
    try (Served served = Served.run("guarded", "tokenSecretName: " + secret + ", port: 8000", "")) {
      String named = "service/" + served.name();
      served.shows("WaitingForInput", secret);
      Served.keepToken(secret, "first");
      assertThat(served.settles(1).url())
          .isEqualTo("http://" + served.name() + ".default.svc:8000");
      replica = served.best();
      jobId = replica.status().jobId();

      assertThat(served.get("/", "--oauth2-bearer", "firs")).endsWith(" 401");
      assertThat(served.get("/", "--oauth2-bearer", "first")).isEqualTo(jobId + " None 200");
      String body = "0123456789".repeat(500_000);
      Files.writeString(local.resolve("body"), body);
      assertThat(
              served
                  .get("/", "--oauth2-bearer", "first", "--data-binary", "@" + local + "/body")
                  .equals(body + " 200"))
          .isTrue();
      Served.keepToken(secret, "second");
      Job.until(
          "the old token is refused",
          () -> served.get("/", "--oauth2-bearer", "first"),
          answer -> answer.endsWith(" 401"));

      assertThat(slurm("logs", named).ok()).contains("listening");
      assertThat(slurm("status", named).ok()).contains("1 of 1 replicas are ready", replica.name());
      socket = slurm("exec", named, "--", "printenv", "SOCKET").ok();
      assertThat(
              slurm("exec", named, "--", "stat", "-c%a", Path.of(socket).getParent().toString())
                  .ok())
          .isEqualTo("700");
      try (Plugin.Running forward = Plugin.Running.slurm("port-forward", named, ":8000")) {
        forward.expect("-> 8000");
        String url = forward.output().replaceAll("(?s).*from (\\S+) .*", "http://$1/");
        assertThat(Sandbox.run("curl", "-sm60", url).ok()).startsWith(jobId + " ");

        String node = replica.status().nodeList();
        assertThat(served.get("/die", "--oauth2-bearer", "second")).endsWith(" 502");
        assertThat(served.get("/", "--oauth2-bearer", "second"))
            .endsWith(" 200")
            .doesNotStartWith(jobId + " ");
        assertThat(Sandbox.run("curl", "-sm60", url).ok()).doesNotStartWith(jobId + " ");
        assertThat(
                Sandbox.onNode(node, "usera", "ls", Path.of(socket).getParent().toString())
                    .stderr())
            .contains("No such file");
      }
      jobId = served.best().status().jobId();
    }
    assertThat(Job.shell("squeue -h -o %i -t running").lines()).doesNotContain(jobId);
  }

  @Test
  void aServiceThatCannotWorkSaysWhy() {
    Served taken = new Served("default", Job.unique("taken"));
    Sandbox.kubectl("create", "service", "externalname", taken.name(), "--external-name=localhost")
        .ok();
    try (taken;
        Cluster closed = Cluster.with("closed", "allowServices: null");
        Served forbidden = new Served(closed.name(), "forbidden").apply("public: true", "");
        Served queued =
            Served.run("queued", "public: true, holdSeconds: 1", "sbatchArgs: [--begin=now+3600]");
        Served crashing = Served.run("crashing", "public: true", "setup: echo no model; exit 3")) {
      taken.apply("public: true", "").shows("NameTaken", "another's");
      forbidden.shows("NotAllowed", "allowServices");
      queued.shows("NoReplicaReady", "BeginTime");
      crashing.shows("NoReplicaReady", "setup exited with code 3");

      assertThat(slurm("logs", "-f", "service/" + crashing.name()).ok()).contains("no model");
      assertThat(queued.get("/")).contains("BeginTime").endsWith(" 503");
      assertThat(taken.endpoints()).isEmpty();
      assertThat(taken.status().replicas() + forbidden.status().replicas()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a   | port: 80                           |                        | either tokenSecretName, or public
          a   | public: true, tokenSecretName: t   |                        | either tokenSecretName, or public
          a   | public: true                       | 'array: {indices: "1"}' | array is not for a service
          a   | public: true                       | nodez: 2               | unknown field
          a.b | public: true                       |                        | its Service's too
          """)
  void aMistakeIsRefusedByName(String name, String fields, String jobFields, String message) {
    assertThat(
            Sandbox.apply(
                    new Served("default", name).manifest(fields, Objects.toString(jobFields, "")))
                .stderr())
        .contains(message);
  }
}
