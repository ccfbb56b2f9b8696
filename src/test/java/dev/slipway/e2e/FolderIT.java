package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.e2e.Plugin.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a folder to results, as a user who holds only slipway-user. */
class FolderIT {
  private static final String USER = Job.unique("researcher");
  private static final String VIEWER = Job.unique("onlooker");

  @TempDir Path folder;

  @BeforeAll
  static void bindRoles() {
    Map.of(USER, "slipway-user", VIEWER, "slipway-viewer")
        .forEach(
            (user, role) ->
                Sandbox.kubectl(
                        "create", "rolebinding", user, "--clusterrole=" + role, "--user=" + user)
                    .ok());
  }

  @Test
  void runPrintsTheOutputAloneAndFetchesOnlyWhatTheJobMadeAlsoAfterAFailure() throws IOException {
    Sandbox.Result run =
        shell(
            """
            mkdir out data; echo data >.gitignore; echo same >out/same.json; echo old >out/changed.json
            cat >train <<'END'
            #!/bin/sh
            [ "$PWD" = "$SLIPWAY_SOURCE" ] && printf '%s|' "$@" * && echo new | tee out/changed.json out/made.json >out/a.txt
            exit 3
            END
            chmod +x train; touch -d @1000 out/same.json
            slurm run --env A=b --fetch 'out/*.json' -- ./train '$(A)' '$(HOME) $$' -n
            """);
    assertThat(run.stdout()).as(run.stderr()).isEqualTo("b|$(HOME) $$|-n|out|train|");
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(run.stderr())
        .contains("Left out by .gitignore: data/", "Snapshot of 4 files", "Fetched 2 files");
    assertThat(run.stderr().lines()).last().asString().contains("Failed");
    assertThat(shell("grep . out/*; stat -c %Y out/same.json").ok().lines())
        .containsExactly("out/changed.json:new", "out/made.json:new", "out/same.json:same", "1000");
  }

  @Test
  void aHeldJobRunsTheFolderAsItWasInAContainerWithElementsSharingIt() {
    String name =
        shell(
                """
                mkdir lab; echo before >lab/text
                slurm run --detach --hold --image "$SANDBOX_IMAGE" -D lab --sweep N=a,b -- sh -c 'cp text ../$N'
                echo after >lab/text; slurm snapshot >/dev/null
                """)
            .ok();
    Job job = new Job("default", name);
    job.suspend(false);
    assertThat(job.succeeds().source())
        .isEqualTo(job.resource().get().getSpec().source().snapshot());
    assertThat(shell("slurm ls " + name).ok()).isEqualTo("text");
    assertThat(mistake("cp", name + ":../[ab]", folder.toString())).contains("leads out");
    assertThat(Job.shell("cat " + job.status().directory() + "/source/[ab]"))
        .isEqualTo("before\nbefore");
  }

  @Test
  void aScriptRunsInItsFolderAndFilesGoBothWaysWhateverTheirNames() {
    String home = Job.unique("sent");
    Sandbox.Result result =
        shell(
            """
            mkdir -p lab/sub; echo 1 >lab/$'caf\\351.txt'; echo 2 >lab/sub/$'\\303\\251.txt'; head -c 5M /dev/urandom >lab/big
            ln -s ../big lab/sub/near; ln -s /opt/python/ lab/far
            job=$(slurm submit --parsable --wait --source lab -o here.out --wrap 'wc -c big')
            slurm cp $job:. back && cat back/here.out && rm back/here.out && diff -r --no-dereference lab back
            slurm cp lab $job:again && slurm cp "$job:again/**/*.txt" globbed && find globbed -type f | wc -l
            slurm cp lab ':$SCRATCH/%1$s/' && slurm ls :scratch/%1$s/lab/sub && slurm cp ':$SCRATCH/%1$s/lab' mine
            diff -r --no-dereference lab mine; slurm cp $job:sub/near - | cmp - lab/big
            LC_ALL= LANG=en_US.UTF-8 LC_TIME=xx_XX slurm cp $job:sub/$'\\303\\251.txt' . && cat $'\\303\\251.txt'
            """
                .formatted(home));
    assertThat(result.ok().lines()).containsExactly("5242880 big", "2", "near", "é.txt", "2");
  }

  @Test
  void aProjectsSweepBringsItsResultsAtTheDefaultLimitsAndIsFoundByItsCommit() {
    try (Cluster cluster = Cluster.with("daily", "limits: null")) {
      Sandbox.kubectl(
              "create",
              "rolebinding",
              USER,
              "-n",
              cluster.name(),
              "--clusterrole=slipway-user",
              "--user=" + USER)
          .ok();
      cluster.shows("Connected");

      Sandbox.Result result =
          shell(
              """
              slurm() { kubectl slurm --as=%s -n %s "$@"; }
              mkdir sub; echo top | tee 0.txt >sub/kept
              echo '{kind: SlurmJob, spec: {env: [{name: WORD, value: project}]}}' >.slipway.yaml
              git init -qb work; git add .; git -c user.name=a -c user.email=a@b commit -qm a
              slurm run --name sweep --label study=a --set workingDir=sub --sweep 'SIZE=[1,2],[3,4]' --fetch '*.txt' -- \\
                sh -c 'echo $WORD "$0" >$1.real; ln -s $1.real $1.txt; echo ran' '$(SIZE)' '$(SLURM_ARRAY_TASK_ID)' >/dev/null
              grep . 0.txt sub/*.txt
              slurm run --name next --label study=a --detach -- echo ran >/dev/null
              slurm logs -f -l study=a | grep ' ran$' | sort
              slurm wait next sweep >/dev/null
              slurm list -l study=a | awk -v commit=$(git rev-parse --short=8 HEAD) 'sub(commit, "HEAD", $6) {print $1, $2, $6}' | sort
              """
                  .formatted(USER, cluster.name()));

      assertThat(result.ok().lines())
          .containsExactly(
              "0.txt:top",
              "sub/0.txt:project [1,2]",
              "sub/1.txt:project [3,4]",
              "[next] [rank 0] ran",
              "[sweep] [index 0 rank 0] ran",
              "[sweep] [index 1 rank 0] ran",
              "next Succeeded HEAD-dirty",
              "sweep Succeeded HEAD");
      assertThat(result.stderr()).contains("Starting from .slipway.yaml");
      assertThat(
              new Job(cluster.name(), "sweep").resource().require().getMetadata().getAnnotations())
          .containsEntry("slipway.dev/git-branch", "work");
    }
  }

  @Test
  void aDryRunAndAMistypedOptionLeaveNoJob() {
    Job job = Job.named("never");
    String name = "--name=" + job.name();
    String source = "--source=" + folder;

    assertThat(slurm("run", name, source, "--dry-run=client", "--", "echo", "hi").ok())
        .contains("kind: SlurmJob", "- hi", "snapshot: ")
        .doesNotContain("uid");
    assertThat(slurm("run", name, source, "--dry-run=server", "-o", "json", "--", "true").ok())
        .contains("\"uid\"");
    assertThat(mistake("run", name, source, "--restart", "x")).contains("--restart is no option");
    assertThat(job.resource().get()).isNull();
  }

  @Test
  void aViewerUploadsNothingAndCannotReadTheAccountsFiles() {
    String as = "--as=" + VIEWER;
    String local = folder.toString();
    assertThat(mistake("snapshot", as, local)).contains("Forbidden", "slurmjobs/snapshot");
    assertThat(mistake("cp", as, local, "any:a")).contains("Forbidden", "slurmjobs/upload");
    assertThat(mistake("cp", as, local, ":a")).contains("Forbidden", "slurmjobs/homeupload");
    assertThat(mistake("rm", as, "any:a")).contains("Forbidden", "slurmjobs/remove");
    assertThat(mistake("rm", as, ":a")).contains("Forbidden", "slurmjobs/homeremove");
    assertThat(mistake("cp", as, ":.profile", local)).contains("Forbidden", "slurmjobs/home");
  }

  @Test
  void aMissingSnapshotFailsTheJobAndARevisionIsPinned() {
    String repository = Job.unique("repository");
    String commit =
        Job.shell(
            "git init -q %1$s && cd %1$s && echo 'echo from git' >a.sh && sed -i '1i#!/bin/sh' a.sh && git add . && git -c user.name=a -c user.email=a@b commit -qm a && git rev-parse HEAD"
                .formatted(repository));
    Job missing =
        Job.run(
            "missing", "{command: ['true'], source: {snapshot: 'sha256:" + "0".repeat(64) + "'}}");
    Job pinned =
        Job.run("pinned", "{script: {path: a.sh}, source: {git: {url: ~/" + repository + "}}}");
    assertThat(missing.fails("Invalid").message())
        .contains("is not on this cluster", "kubectl slurm snapshot");
    assertThat(pinned.succeeds().source()).isEqualTo(commit);
    assertThat(pinned.output()).isEqualTo("from git");
  }

  @Test
  void runEndsWithSlurmsRefusalAndRefusesAFolderPastItsLimitInOneLine() throws IOException {
    Files.write(Files.createDirectory(folder.resolve("data")).resolve("set"), new byte[2000]);
    assertThat(mistake("run", "--source=" + folder, "--max-size=1k", "--", "true"))
        .contains("data/ (2 kB)");
    Sandbox.Result refused = shell("slurm run -p nope --fetch '*' -- true");
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.stderr().lines()).last().asString().contains("Failed", "partition");
  }

  @Test
  void ctrlCLeavesTheJobRunningAndSaysHowToCancelIt() throws IOException {
    Job job = Job.named("followed");
    try (Running run =
        Running.onTerminal(
            "exec kubectl slurm run --no-source -N2 --name "
                + job.name()
                + " -- sh -c 'echo up; sleep 600'")) {
      run.expect("[rank 1] up");
      run.type("\003");
      assertThat(run.exitCode()).isEqualTo(130);
      assertThat(run.output()).contains("kubectl slurm cancel " + job.name());
    }
    assertThat(slurm("cancel", job.name()).ok()).endsWith("cancelled");
  }

  @Test
  void aShellOpensInTheFolderAndLeavingEndsItsJob() throws IOException {
    Files.writeString(folder.resolve("note"), "sent along\n");
    Job job = Job.named("shell");
    try (Running shell =
        Running.onTerminal("kubectl slurm shell --source " + folder + " --name " + job.name())) {
      shell.expect("$ ");
      shell.type("cat note; tty; exit 4\n");
      assertThat(shell.exitCode()).isEqualTo(4);
      assertThat(shell.output()).contains("sent along", "/dev/pts/");
    }
    job.succeeds();
  }

  @Test
  void aShellLastsWhileItsTerminalIsAttachedAndThenEndsByItself() throws IOException {
    Job job = Job.named("idle");
    try (Running shell =
        Running.onTerminal(
            "exec kubectl slurm shell --no-source --idle 10s --name " + job.name())) {
      shell.expect("$ ");
      shell.type("sleep 16; echo still $((40 + 2))\n");
      shell.expect("still 42");
      assertThat(job.status().finished()).isFalse();
    }
    job.succeeds();
  }

  @Test
  void syncCopiesWhatDiffersEitherWayAndRemovesOnlyWhenTold() {
    Sandbox.Result result =
        shell(
            """
            there=':$SCRATCH/%s'; same() { diff -r --no-dereference a b; }
            mkdir -p a/{sub,old,empty}; echo 1 | tee a/sub/kept a/edited a/old/file >a/$'odd \\xff'; ln -s edited a/link
            slurm sync a "$there"; slurm sync "$there" b; same
            echo 22 >a/edited; ln -sfn sub a/link; rm -r a/old a/odd*; echo now a file >a/old
            slurm sync a "$there" --delete; touch b/mine b/.slipway-$(cat /proc/sys/kernel/random/uuid)
            slurm sync "$there" b --delete; same
            touch b/mine; slurm sync "$there" b; test -e b/mine
            slurm rm -r "$there"; slurm sync "$there" b --delete || ls b/mine
            """
                .formatted(Job.unique("data")));
    assertThat(result.ok()).isEqualTo("b/mine");
    assertThat(result.stderr().lines().limit(5))
        .containsExactly(
            "Sent 5 files",
            "Fetched 5 files",
            "Sent 3 files, and removed 2",
            "Fetched 3 files, and removed 4",
            "Fetched 0 files");
  }

  @Test
  void aValueFromHereReachesItsJobAloneAndIsNeitherInKubernetesNorLeftOnTheCluster() {
    String name = Job.unique("valued");
    Sandbox.Result result =
        shell(
            """
            KEY='first value' slurm run --name %1$s --env KEY -- sh -c 'echo "$KEY"; exit 1' || true
            kubectl get slurmjob %1$s -o yaml | grep -c 'first value' || true
            slurm rerun %1$s || KEY=second slurm rerun %1$s --name %1$s-2 -t 5 -- printenv KEY >/dev/null
            slurm logs -f %1$s-2 | tail -n 1
            """
                .formatted(name));
    assertThat(result.ok().lines()).containsExactly("first value", "0", "[rank 0] second");
    assertThat(result.stderr()).contains("takes KEY from your environment");

    Job first = new Job("default", name);
    String reference = first.resource().get().getSpec().env().get(0).valueFrom().storedRef().name();
    assertThat(Job.shell("ls " + first.status().directory() + "/../../secrets/_stored"))
        .doesNotContain(reference);
    String copy =
        "command: [env]\nenv: [{name: KEY, valueFrom: {storedRef: {name: %s, key: KEY}}}]";
    assertThat(Job.run("copy", copy.formatted(reference)).fails("Invalid").message())
        .contains("the value of KEY is not on the cluster");
  }

  /** Runs bash in the folder, with "slurm" for the plugin as the user. */
  private Sandbox.Result shell(String script) {
    return Sandbox.run(
        "bash",
        "-ec",
        "cd \"$0\"; slurm() { kubectl slurm --as=" + USER + " \"$@\"; }\n" + script,
        folder.toString());
  }
}
