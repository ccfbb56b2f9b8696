package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterStatus;
import dev.slipway.api.SlurmJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnAccountIT {
  @TempDir Path laptop;

  @Test
  void aNewUserWithASecondFactorGoesFromLoginToResultsAndLeavesNothingBehind() throws IOException {
    try (Cluster site = Newcomer.site("", "")) {
      Newcomer ann = Newcomer.at(site, "otp", laptop);
      Path project = Files.createDirectory(laptop.resolve("project"));
      Files.writeString(project.resolve("input"), "6 7\n");
      assertThat(ann.slurm("ls", ":").stderr()).contains("kubectl slurm login");

      Sandbox.Result wrong =
          ann.typing("000000\n" + ann.code() + "\n", "login", ann.account(), ann.identity());
      assertThat(wrong.exitCode()).isOne();
      assertThat(wrong.stderr())
          .containsOnlyOnce("Verification code")
          .contains("did not accept the answer");
      assertThat(
              Job.until(
                  "sshd's log",
                  () -> Sandbox.logs("sshd"),
                  log -> log.contains("failure for " + ann.account())))
          .containsOnlyOnce("Authentication failure for " + ann.account());
      String code = ann.code();
      ann.typing(code + "\n", "login", ann.account(), ann.identity()).ok();
      ann.loginShows("Connected");
      String name =
          ann.slurm(
                  "run",
                  "--source=" + project,
                  "--name=sum",
                  "--detach",
                  "--",
                  "sh",
                  "-c",
                  "read a b <input; echo $((a * b)) >result")
              .ok();
      ann.slurm("wait", name).ok();
      ann.slurm("cp", name + ":result", project.toString()).ok();

      assertThat(project.resolve("result")).hasContent("42");
      Job job = new Job(ann.namespace(), name.replaceFirst(".*/", ""));
      assertThat(job.resource().require().annotation(SlurmJob.SUBMITTER))
          .isEqualTo(ann.namespace());
      assertThat(tracesOf(ann))
          .doesNotContainPattern("(?<![0-9a-f])" + code + "(?![0-9a-f])")
          .doesNotContain("PRIVATE KEY");

      ann.slurm("purge").ok();
      assertThat(ann.shell("find .slipway -type f -printf '%f\n'")).isEqualTo("result");
      ann.run("again", "command: ['true']").succeeds();
    }
  }

  @Test
  void aCertificateInAnAgentAndAJumpHostWithAPromptOfItsOwn() throws IOException {
    try (Cluster site =
        Newcomer.site(
            "maxSessionSeconds: 20",
            "ssh: {hosts: [localhost], jumpHosts: ['login:2222'], knownHosts: KNOWN_HOSTS}")) {
      Newcomer ann = Newcomer.at(site, "otp", laptop);
      ann.shell("rm .ssh/authorized_keys");
      String sign =
          "cd /run/site/ssh && ssh-keygen -qs user-ca -I short -n %1$s -V +5m %1$s.pub && cat %1$s-cert.pub";
      Files.writeString(
          laptop.resolve("key-cert.pub"), Account.asRoot(sign.formatted(ann.account())));

      Sandbox.Result login =
          Sandbox.execute(
              (ann.code() + "\n").repeat(2),
              Sandbox.command(
                  List.of(
                      "run",
                      "ssh-agent",
                      "sh",
                      "-c",
                      "ssh-add -q $0 && kubectl slurm login -n $1 $2"),
                  laptop + "/key",
                  ann.namespace(),
                  ann.account()));

      assertThat(login.stderr())
          .contains(
              "@[login]:2222) Verification code", "@localhost) Verification code", "logged in");
      assertThat(ann.slurm("ls", ":").ok()).contains("scratch");
      ann.loginShows("LoginRequired");
    }
  }

  @Test
  void jobsGoOnWithoutASessionAndOneLoginCatchesUp() throws IOException {
    try (Cluster site = Newcomer.site("", "")) {
      Newcomer ann = Newcomer.at(site, "otp", laptop);
      ann.logIn();
      String counted = "echo $SLURM_JOB_NAME >>~/runs; until [ -e ~/go ]; do sleep 0.3; done";
      Job running = ann.run("running", "command: [sh, -c, '%s']".formatted(counted));
      Job healing =
          ann.run(
              "healing",
              "restart: {when: [Error]}\ncommand: [sh, -c, '%s; [ $SLIPWAY_ATTEMPT = 1 ]']"
                  .formatted(counted));
      Job queued =
          ann.run(
              "queued",
              "sbatchArgs: [--begin=now+3600]\ncommand: [sh, -c, '%s']".formatted(counted));
      Job deleted = ann.run("deleted", "command: [sleep, '600']");
      List.of(running, healing, deleted).forEach(job -> job.reaches(Phase.Running));
      String jobId = queued.reaches(Phase.Queued).jobId();
      assertThat(ann.slurm("purge").stderr()).contains("has not ended");

      ann.slurm("logout").ok();
      deleted.resource().delete();
      Job late = ann.run("late", "command: [sh, -c, '%s']".formatted(counted));
      List.of(running, healing, queued, late).forEach(job -> job.waitsFor("LoginRequired"));
      ann.shell("touch go; scontrol update job=" + jobId + " starttime=now");
      Job.until("they have run", () -> ann.shell("cat runs").lines().count(), runs -> runs == 4);
      ann.logIn();

      List.of(running, healing, queued, late).forEach(Job::succeeds);
      deleted.vanishes();
      assertThat(ann.shell("cat runs").lines())
          .containsExactlyInAnyOrder(
              running.name(), healing.name(), healing.name(), queued.name(), late.name());
      assertThat(
              Sandbox.logs("sshd")
                  .lines()
                  .filter(line -> line.contains("Accepted") && line.contains(ann.account())))
          .hasSize(2);
    }
  }

  @Test
  void aKeyIsMadeRotatedAndForgottenAndServesNoOtherNamespace() throws IOException {
    try (Cluster site = Newcomer.site("", "")) {
      Newcomer first = Newcomer.at(site, "keyed", laptop);
      Newcomer ann = first.neighbour(Job.unique("ann"), site);
      String key = ann.slurm("login", ann.account(), "--key").ok();
      Job job = ann.run("keyed", "command: [id]");
      job.waitsFor("LoginRequired");
      assertThat(Sandbox.logs("sshd")).doesNotContain(ann.account());
      ann.shell("echo '" + key + "' >.ssh/authorized_keys");
      ann.slurm("doctor").ok();
      job.succeeds();
      try (Served served = new Served(ann.namespace(), "own").apply("public: true", "")) {
        assertThat(served.get("/")).endsWith(" 200");
      }

      assertThat(first.slurm("login", ann.account(), "--key").ok()).isNotEqualTo(key);
      assertThat(first.slurm("doctor").stdout()).contains("refused the key");
      assertThat(first.slurm("doctor").stdout()).contains("refused the key");
      assertThat(first.slurm("doctor").stdout())
          .contains("2 logins as " + ann.account() + " were refused");
      assertThat(first.slurm("ls", ":").exitCode()).isOne();
      first.slurm("logout").ok();
      assertThat(Sandbox.kubectl("get", "slurmlogins", "-n", first.namespace(), "-o", "name").ok())
          .isEmpty();

      assertThat(ann.slurm("login", ann.account(), "--key").ok()).isEqualTo(key);
      assertThat(ann.slurm("login", ann.account(), "--key", "--rotate").ok())
          .startsWith("ssh-ed25519 ")
          .isNotEqualTo(key);
      assertThat(ann.slurm("ls", ":").exitCode()).isOne();
      assertThat(tracesOf(ann)).contains(key).doesNotContain("PRIVATE KEY");
      assertThat(accounts()).doesNotContain(key).contains(ann.namespace());
      Sandbox.kubectl("delete", "namespace", ann.namespace()).ok();
      Job.until(
          "the key is forgotten",
          OwnAccountIT::accounts,
          stored -> !stored.contains(ann.namespace()));
    }
  }

  @Test
  void aNamespaceThatIsDeletedCancelsItsJobsAndItsNamesakeGetsNothing() throws IOException {
    try (Cluster site = Newcomer.site("", "")) {
      Newcomer ann = Newcomer.at(site, "otp", laptop).neighbour(Job.unique("ann"), site);
      ann.logIn();
      ann.run("doomed", "command: [sleep, '600']").reaches(Phase.Running);

      Sandbox.kubectl("delete", "namespace", ann.namespace(), "--timeout=3m").ok();
      Newcomer namesake = ann.neighbour(ann.namespace(), site);
      Sandbox.apply(
              "apiVersion: slipway.dev/v1alpha1\nkind: SlurmLogin\nmetadata: {namespace: %s, name: %s}\nspec: {user: %s, authentication: Interactive}"
                  .formatted(ann.namespace(), site.name(), ann.account()))
          .ok();

      namesake.loginShows("LoginRequired");
      assertThat(namesake.slurm("ls", ":").stderr()).contains("kubectl slurm login");
      assertThat(ann.shell("squeue --me -h -t running")).isEmpty();
      Sandbox.kubectl("delete", "namespace", ann.namespace(), "--wait=false").ok();
    }
  }

  @Test
  void theSubmitterIsWhoCreatedTheObject() {
    Job job = Job.named("signed");
    String forged =
        job.manifest("{suspend: true, command: [id]}")
            .replace("metadata: {", "metadata: {annotations: {slipway.dev/submitter: eve}, ");
    Sandbox.kubectlWithInput(forged, "create", "-f", "-", "--as=ann", "--as-group=system:masters")
        .ok();
    String object = "slurmjob/" + job.name();

    assertThat(job.resource().require().annotation(SlurmJob.SUBMITTER)).isEqualTo("ann");
    assertThat(
            Sandbox.kubectl("annotate", "--overwrite", object, SlurmJob.SUBMITTER + "=eve")
                .stderr())
        .contains("can only be removed");
    Sandbox.kubectl("annotate", object, SlurmJob.SUBMITTER + "-").ok();
    assertThat(Sandbox.kubectl("annotate", object, SlurmJob.SUBMITTER + "=eve").stderr())
        .contains("can only be removed");
    assertThat(Sandbox.kubectl("get", "all", "-o", "name").ok()).contains("/" + job.name());
    job.delete();
  }

  @Test
  void aLeaversEntryIsDisabledAndItsRemovalIsShown() {
    String entry =
        "{\"spec\": {\"access\": [{\"namespaces\": [\"%s\"], \"user\": \"usera\", \"secretName\": \"usera-login\", \"disabled\": true},"
            + " {\"namespaces\": [\"nobody\"], \"user\": \"lost\", \"secretName\": \"none\"}]}}";
    try (Cluster site = Cluster.with("leaver", "{}")) {
      Job live = site.run("live", "command: [sleep, '600']");
      live.reaches(Phase.Running);

      Sandbox.kubectl(
              "patch",
              "slurmcluster",
              site.name(),
              "--type=merge",
              "-p",
              entry.formatted("elsewhere"))
          .ok();
      assertThat(live.waitsFor("NoAccess").message()).contains("not followed");
      SlurmClusterStatus status = site.shows("NoAccess");
      assertThat(status.readyLogins()).isEqualTo("1/2");
      assertThat(status.toString()).contains(live.name());
      assertThat(
              Job.events(
                  Sandbox.client().resources(SlurmCluster.class).withName(site.name()).require(),
                  "LoginMisconfigured"))
          .anyMatch(event -> event.contains("lost: "));

      Sandbox.kubectl(
              "patch",
              "slurmcluster",
              site.name(),
              "--type=merge",
              "-p",
              entry.formatted(site.name()))
          .ok();
      live.waitsFor("Running");
      assertThat(site.run("new", "command: [id]").waitsFor("NoAccess").message())
          .contains("disabled");
      assertThat(Plugin.mistake("exec", "-n", site.name(), live.name(), "--", "id"))
          .contains("disabled");
      Plugin.slurm("cancel", "-n", site.name(), live.name()).ok();
      live.fails("Cancelled");
    }
  }

  /** All that others can read of her logins: the operator's log, objects, and the audit log. */
  private static String tracesOf(Newcomer user) {
    String audited =
        Account.asRoot(
            "grep -F '\"namespace\":\"%s\"' /run/site/etcd/audit.log".formatted(user.namespace()));
    assertThat(audited).contains("\"subresource\":\"login\"", "\"requestObject\"");
    return Sandbox.logs("operator")
        + Sandbox.kubectl("get", "events,slurmlogins", "-n", user.namespace(), "-o", "yaml").ok()
        + audited.replaceAll("\\.[0-9]{6}Z", "Z");
  }

  private static String accounts() {
    return Sandbox.client()
        .secrets()
        .inNamespace("slipway-system")
        .withName("slipway-accounts")
        .require()
        .getData()
        .values()
        .stream()
        .map(value -> new String(Base64.getDecoder().decode(value), UTF_8))
        .collect(joining());
  }
}
