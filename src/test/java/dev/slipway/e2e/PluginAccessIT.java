package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.run.JobDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may do what through the aggregated API, under the shipped roles. */
class PluginAccessIT {
  private static final String NAMESPACE = "default";
  private static final String TOKEN = "hunter2-" + UUID.randomUUID();
  private static final String VIEWER = Job.unique("viewer");
  private static final String USER = Job.unique("user");
  private static final String NEIGHBOUR = Job.unique("neighbour");
  private static final String API = "/apis/subresources.slipway.dev/v1alpha1/namespaces/";
  private static final String PKI = "/run/site/pki/";

  private static String job;
  private static String scratch;

  @TempDir Path local;

  @BeforeAll
  static void startJobInItsHome() {
    bind(VIEWER, "slipway-viewer", NAMESPACE);
    bind(USER, "slipway-user", NAMESPACE);
    bind(NEIGHBOUR, "slipway-user", "team-b");
    scratch = Job.unique("guarded");
    Sandbox.kubectl("create", "secret", "generic", scratch, "--from-literal=token=" + TOKEN).ok();
    job =
        Plugin.create(
            NAMESPACE,
            "guarded",
            """
            workingDir: "~"
            files: [{secret: %1$s, path: secret}]
            command:
              - sh
              - -c
              - |
                mkdir %1$s && cd %1$s && echo fine >plain
                ln -s "$SLIPWAY_FILES/secret/token" secret && ln -s /etc/hosts outside && ln -s /etc up && ln -s plain inside
                echo is up; sleep 600
            """
                .formatted(scratch));
    Plugin.awaitLog(NAMESPACE, job, "is up");
  }

  @AfterAll
  static void endJob() {
    new Job(NAMESPACE, job).resource().delete();
  }

  @Test
  void viewersReadAndDoNothingElse() {
    String as = "--as=" + VIEWER;
    assertThat(slurm("logs", as, job).ok()).contains("is up");
    assertThat(slurm("top", as, job).ok()).contains("node");
    assertThat(mistake("exec", as, job, "--", "true")).contains("Forbidden", "slurmjobs/exec");
    assertThat(mistake("port-forward", as, job, ":80"))
        .contains("Forbidden", "slurmjobs/portforward");
    assertThat(mistake("signal", as, job, "KILL")).contains("Forbidden", "slurmjobs/signal");
    assertThat(mistake("cancel", as, job)).contains("Forbidden", "slurmjobs/cancel");
    assertThat(mistake("restart", as, job)).contains("Forbidden", "slurmjobs/restart");
    assertThat(mistake("cancel", as, job, "--index=1"))
        .contains("Forbidden", "slurmjobs/cancelelements");
    assertThat(mistake("doctor", as)).contains("Forbidden", "slurmjobs/check");
  }

  @Test
  void theRightToGetIsNeverTheRightToAct() {
    String reader = Job.unique("reader");
    Sandbox.kubectl("create", "role", reader, "--verb=get", "--resource=*.*").ok();
    Sandbox.kubectl("create", "rolebinding", reader, "--role=" + reader, "--user=" + reader).ok();
    String path = API + NAMESPACE + "/slurmjobs/" + job;
    assertThat(Sandbox.kubectl("get", "--as=" + reader, "--raw", path + "/log").ok())
        .contains("[rank 0] is up");
    assertThat(Sandbox.kubectl("get", "--as=" + reader, "--raw", path + "/cancel").stderr())
        .contains("MethodNotAllowed");
  }

  @Test
  void anOlderPluginsRequestToRestartOrCancelIsNeverTakenForASignal() {
    for (String action : List.of("restart", "cancel&index=0", "cancel&signal=KILL")) {
      String path = API + NAMESPACE + "/slurmjobs/" + job + "/signal?action=" + action;
      assertThat(Sandbox.kubectl("create", "--raw", path, "-f", "/dev/null").stderr())
          .contains("BadRequest", "upgrade kubectl slurm");
    }
  }

  @Test
  void usersSeeAJobsEvents() {
    new Job(NAMESPACE, job).events("Submitted");

    assertThat(Sandbox.kubectl("describe", "sj", job, "--as=" + USER).ok())
        .containsPattern("Normal +Submitted");
  }

  @Test
  void oneNamespaceCannotReadAnothers() {
    String as = "--as=" + NEIGHBOUR;
    assertThat(mistake("logs", as, "-n", NAMESPACE, job)).contains("Forbidden");
    assertThat(mistake("cp", as, "-n", NAMESPACE, job + ":.", local.toString()))
        .contains("Forbidden");
    assertThat(mistake("logs", as, "-n", "team-b", job)).contains("NotFound");
  }

  @Test
  void onlyTheFrontProxysCertificateIsBelieved() {
    String url = "https://127.0.0.1:8443" + API + NAMESPACE + "/slurmjobs/" + job + "/log";
    Function<String, String> call =
        name -> {
          String certificate =
              name.isEmpty() ? "" : "--cert $1%s.crt --key $1%s.key".formatted(name, name);
          Sandbox.Result result =
              Sandbox.loginAs(
                  "root",
                  "sh",
                  "-c",
                  "curl -sSk -H 'X-Remote-User: admin' " + certificate + " $0",
                  url,
                  PKI);
          return result.stdout() + result.stderr();
        };
    assertThat(call.apply("front-proxy")).contains("is up");
    assertThat(call.apply("")).contains("Unauthorized").doesNotContain("is up");
    assertThat(call.apply("admin"))
        .containsAnyOf("alert", "reset", "Broken pipe")
        .doesNotContain("is up");
  }

  @Test
  void copiesStayInTheWorkingDirectory() {
    for (String path :
        List.of(
            "../userb",
            "/etc/hosts",
            scratch + "/outside",
            scratch + "/up/hosts",
            scratch + "/../../../etc/hosts")) {
      assertThat(mistake("cp", job + ":" + path, local.toString())).contains("leads out of");
    }
    assertThat(local).isEmptyDirectory();
    slurm("cp", job + ":" + scratch + "/inside", local.toString()).ok();
    slurm("cp", job + ":" + scratch, local.toString()).ok();
    assertThat(local.resolve("inside")).hasContent("fine");
    assertThat(local.resolve(scratch).toFile().list())
        .containsOnly("plain", "secret", "outside", "up", "inside");
    assertThat(local.resolve(scratch + "/outside")).isSymbolicLink();
  }

  @Test
  void secretsTakeTheRightToExec() {
    String secrets = JobDirectory.at(new Job(NAMESPACE, job).status().directory()).secrets();
    for (String path :
        List.of(scratch + "/secret", secrets, ".slipway/secrets", ".ssh/authorized_keys")) {
      assertThat(mistake("cp", "--as=" + VIEWER, job + ":" + path, local.toString()))
          .contains("among the login's secrets");
    }
    assertThat(mistake("cp", "--as=" + VIEWER, job + ":.slipway/jobs", local.toString()))
        .contains("hidden files");
    assertThat(local).isEmptyDirectory();
    assertThat(slurm("exec", "--as=" + USER, job, "--", "cat", scratch + "/secret").ok())
        .isEqualTo(TOKEN);
  }

  private static void bind(String user, String role, String namespace) {
    Sandbox.kubectl(
            "create",
            "rolebinding",
            user,
            "-n",
            namespace,
            "--clusterrole=" + role,
            "--user=" + user)
        .ok();
  }
}
