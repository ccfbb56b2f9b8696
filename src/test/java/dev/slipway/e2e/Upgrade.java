package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.SlurmCluster;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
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
  /** Not the real one, which the current build may share. */
  private static final String DIGEST = "0123456789abcdef";

  /** The id of a job that Slurm has long forgotten. */
  private static final String FORGOTTEN = "9000000";

  private final Cluster cluster =
      Cluster.with("upgrade", "access: [{namespaces: [nobody], user: usera, secretName: none}]");
  private final String stateDir = "/home/usera/" + cluster.name();

  /** The repository keeps no binary, so the current init stands in the released one's folder. */
  Upgrade() {
    Job.shell(
        """
        set -e
        mkdir -p %1$s/{jobs,secrets,spool,deleted,init/%2$s,init/unused}
        cd %1$s/init
        cp -R /opt/slipway-init/. %2$s/$(uname -m)
        touch -d '1 year ago' %2$s unused
        """
            .formatted(stateDir, DIGEST));
  }

  String releasedInit() {
    return stateDir + "/init/" + DIGEST;
  }

  String clusterName() {
    return cluster.name();
  }

  /** A job that is not in Slurm. */
  LeftJob stored(String state) throws IOException {
    return leave(state, null, false);
  }

  /** A job that is in Slurm, which runs the release's own batch script. */
  LeftJob submitted(String state, String... sbatchOptions) throws IOException {
    return leave(state, sbatchOptions, false);
  }

  /** As a backup brings it back: with another UID, and no status. */
  LeftJob restored(String state) throws IOException {
    return leave(state, state.equals("finished") ? null : new String[0], true);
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

  private LeftJob leave(String state, String[] sbatchOptions, boolean restored) throws IOException {
    Job job = Job.named(state).in(cluster.name());
    job.create(ReleasedJob.load(state, Map.of()).object().get("spec").toString());
    String uid = job.resource().require().getMetadata().getUid();
    Map<String, String> words = words(job, restored ? UUID.randomUUID().toString() : uid);
    String directory = stateDir + "/jobs/" + words.get("KEY");
    write(ReleasedJob.load(state, words), path -> true);
    if (sbatchOptions != null) {
      words.put(
          "JOB_ID",
          Job.shell(
              "cd %s && xargs -0 sbatch --parsable %s <.slipway/arguments"
                  .formatted(directory, String.join(" ", sbatchOptions))));
      write(ReleasedJob.load(state, words), path -> path.endsWith(".answer"));
    }

    JsonNode object = ReleasedJob.load(state, words).object();
    job.patch("{\"metadata\": " + object.get("metadata") + "}");
    if (!restored) {
      job.resource()
          .subresource("status")
          .patch(
              PatchContext.of(PatchType.JSON),
              "[{\"op\": \"add\", \"path\": \"/status\", \"value\": %s}]"
                  .formatted(object.get("status")));
    }
    return new LeftJob(job, directory, words.get("JOB_ID"));
  }

  private Map<String, String> words(Job job, String uid) {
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
    words.put("DIGEST", DIGEST);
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
