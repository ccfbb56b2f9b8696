package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.SlurmCluster;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A namespace and a state directory in which a test stands in for the release. The operator has no
 * access to either until {@link #handOver}, so it need not be stopped.
 */
final class Upgrade implements AutoCloseable {
  /** The digest of an old init that no job names. */
  static final String UNUSED_INIT = "0123456789abcde0";

  /** The id of a job that Slurm has long forgotten. */
  private static final String FORGOTTEN = "9000000";

  private final Cluster cluster =
      Cluster.with("upgrade", "access: [{namespaces: [nobody], user: usera, secretName: none}]");
  private final String installation = ReleasedJob.installation();
  private final String stateDir = "/home/usera/" + cluster.name();

  /**
   * The repository keeps no binary, so the current init stands in the released ones' folders.
   * Format 2 also asks its init what to do, which a script in front of that answers.
   */
  Upgrade() throws IOException {
    Sandbox.loginWithInput(
            "usera",
            Files.readString(ReleasedFormat.TWO.fixtures().resolve("slipway-init.sh")),
            "bash",
            "-c",
            """
            set -e
            mkdir -p %1$s/{jobs,records,secrets,spool,deleted,init/%4$s} %2$s %3$s/$(uname -m)/bin
            cp -R /opt/slipway-init/. %2$s/$(uname -m)
            install /dev/stdin %3$s/$(uname -m)/bin/slipway-init
            touch -d '1 year ago' %1$s/init/*
            """
                .formatted(
                    stateDir, init(ReleasedFormat.ONE), init(ReleasedFormat.TWO), UNUSED_INIT))
        .ok();
  }

  String init(ReleasedFormat format) {
    return stateDir + "/init/" + format.initDigest();
  }

  /** A job that is not in Slurm. */
  LeftJob stored(ReleasedFormat format, String state) throws IOException {
    return leave(format, state, null, false);
  }

  /** A job that is in Slurm, which runs the release's own batch script. */
  LeftJob submitted(ReleasedFormat format, String state, String... sbatchOptions)
      throws IOException {
    return leave(format, state, sbatchOptions, false);
  }

  /** As a backup brings it back: with another UID, and no status. */
  LeftJob restored(ReleasedFormat format, String state) throws IOException {
    return leave(format, state, state.equals("finished") ? null : new String[0], true);
  }

  void handOver() {
    Sandbox.client()
        .resources(SlurmCluster.class)
        .withName(cluster.name())
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            """
            {"spec": {"stateDir": "%s",
              "access": [{"namespaces": ["%s"], "user": "usera", "secretName": "usera-login"}]}}
            """
                .formatted(stateDir, cluster.name()));
    cluster.shows("Connected");
  }

  @Override
  public void close() {
    // Without access the operator could not cancel what a failed set-up has left.
    handOver();
    cluster.close();
  }

  private LeftJob leave(
      ReleasedFormat format, String state, String[] sbatchOptions, boolean restored)
      throws IOException {
    Job job = Job.named(state).in(cluster.name());
    job.create(ReleasedJob.load(format, state, Map.of()).object().get("spec").toString());
    String uid = job.resource().require().getMetadata().getUid();
    Map<String, String> words = words(format, job, restored ? UUID.randomUUID().toString() : uid);
    String directory = stateDir + "/jobs/" + words.get("KEY");
    String records = stateDir + "/" + format.records(words.get("KEY"));
    write(ReleasedJob.load(format, state, words), path -> true);
    if (sbatchOptions != null) {
      words.put(
          "JOB_ID",
          Job.shell(
              "cd %s && xargs -0 sbatch --parsable %s <%s/arguments"
                  .formatted(directory, String.join(" ", sbatchOptions), records)));
      write(ReleasedJob.load(format, state, words), path -> path.endsWith(".answer"));
    }

    JsonNode object = ReleasedJob.load(format, state, words).object();
    job.patch("{\"metadata\": " + object.get("metadata") + "}");
    if (!restored) {
      job.resource()
          .subresource("status")
          .patch(
              PatchContext.of(PatchType.JSON),
              "[{\"op\": \"add\", \"path\": \"/status\", \"value\": %s}]"
                  .formatted(object.get("status")));
    }
    return new LeftJob(job, directory, records, words.get("JOB_ID"));
  }

  private Map<String, String> words(ReleasedFormat format, Job job, String uid) {
    // The release's formula. The API server chooses the UID, so the id cannot be kept as it was.
    String stem = DigestUtils.sha256Hex(uid).substring(0, 10);
    String runId =
        stem
            + DigestUtils.sha256Hex(job.namespace() + "/" + job.name() + "/" + stem)
                .substring(0, 6);
    Map<String, String> words = new HashMap<>();
    words.put("NAMESPACE", job.namespace());
    words.put("NAME", job.name());
    words.put("RUN_ID", runId);
    words.put("KEY", job.namespace() + "." + job.name() + "." + runId);
    words.put("STATE", stateDir);
    words.put("DIGEST", format.initDigest());
    words.put("INSTALLATION", installation);
    words.put("JOB_ID", FORGOTTEN);
    // So long ago that an operator which cannot find the job submits it again at once.
    words.put("CLAIM_TIME", Long.toString(Instant.now().minusSeconds(120).getEpochSecond()));
    return words;
  }

  private void write(ReleasedJob job, Predicate<String> wanted) {
    StringBuilder script = new StringBuilder("set -e; cd " + stateDir + "\n");
    job.files().entrySet().stream()
        .filter(file -> wanted.test(file.getKey()))
        .forEach(file -> script.append(command(file.getKey(), file.getValue())).append('\n'));
    Sandbox.loginWithInput("usera", script.toString(), "bash").ok();
  }

  private static String command(String path, ReleasedJob.File file) {
    if (path.endsWith("/")) {
      return "mkdir -m %s %s".formatted(file.mode(), path);
    }
    if (file.mode().equals("link")) {
      return "ln -s %s %s".formatted(file.text(), path);
    }
    return "base64 -d <<<'%s' >%s; chmod %s %2$s"
        .formatted(
            Base64.getEncoder().encodeToString(file.text().getBytes(UTF_8)), path, file.mode());
  }
}
