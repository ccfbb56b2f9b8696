package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * A job as the release left it. Words such as {@code @NAME@} stand for what differs from run to
 * run.
 *
 * @param object what the API server stored
 * @param files by path in the state directory; a folder's ends in a slash
 */
record ReleasedJob(ObjectNode object, Map<String, File> files) {
  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .enable(YAMLGenerator.Feature.LITERAL_BLOCK_STYLE)
          .disable(YAMLGenerator.Feature.SPLIT_LINES)
          .build();

  /** From here on a batch script is the same for all jobs of its kind, so it is kept once. */
  private static final String SHARED_FROM = "claim_start() {";

  private static final Map<String, String> SHARED =
      Map.of("@COMMAND_BATCH@\n", "command-batch.txt", "@SCRIPT_BATCH@\n", "script-batch.txt");

  /** These come about anew when the job is run again, so they are kept only once it is over. */
  private static final String WRITTEN_AFTER_SBATCH =
      "jobs/[^/]+/(runs|slurm-.*|logs/.+)|records/[^/]+/(start|suspend|workdir|slurm.*\\.log|(attempts|results|usage|causes)/.*)";

  /** The mode is in octal, or "link". */
  record File(String mode, String text) {}

  static ReleasedJob load(ReleasedFormat format, String state, Map<String, String> words)
      throws IOException {
    String yaml = Files.readString(format.fixtures().resolve(state + ".yaml"));
    for (Map.Entry<String, String> word : words.entrySet()) {
      yaml = yaml.replace("@" + word.getKey() + "@", word.getValue());
    }
    ReleasedJob job = YAML.readValue(yaml, ReleasedJob.class);
    for (Map.Entry<String, String> shared : SHARED.entrySet()) {
      String text = Files.readString(format.fixtures().resolve(shared.getValue()));
      job.files.replaceAll(
          (path, file) -> new File(file.mode, file.text.replace(shared.getKey(), text)));
    }
    return job;
  }

  static ReleasedJob capture(Job job) throws IOException {
    ObjectNode object =
        (ObjectNode)
            YAML.readTree(
                Sandbox.kubectl("get", "sj", "-n", job.namespace(), job.name(), "-o", "json").ok());
    object.withObject("/metadata").retain("name", "namespace", "annotations", "finalizers");
    SlurmJobStatus status = job.status();
    String[] stateAndKey = status.directory().split("/jobs/");
    Map<String, File> files = read(stateAndKey[0], stateAndKey[1]);
    files.keySet().removeIf(path -> !status.finished() && path.matches(WRITTEN_AFTER_SBATCH));

    String json =
        YAML.valueToTree(new ReleasedJob(object, files))
            .toString()
            .replace(stateAndKey[0], "@STATE@")
            .replace(stateAndKey[1], "@KEY@")
            .replace(installation(), "@INSTALLATION@")
            .replace(job.namespace(), "@NAMESPACE@")
            .replace(job.name(), "@NAME@")
            .replace(job.resource().require().annotation(SlurmJob.RUN_ID), "@RUN_ID@")
            .replaceAll("/init/[0-9a-f]{16}", "/init/@DIGEST@")
            .replaceAll("(/submit\\.1\":[^}]*time=)\\d+", "$1@CLAIM_TIME@")
            // A small number could mean anything, so the id is replaced only where it is one.
            .replaceAll(
                "(\"jobId\":\"|[jJ]ob (?:as )?|slurm-|/(?:start|submit\\.1\\.answer)\":[^}]*\"text\":\")%s\\b"
                    .formatted(status.jobId()),
                "$1@JOB_ID@");
    return YAML.readValue(json, ReleasedJob.class);
  }

  /** What a run's record "owner" calls the sandbox's operator. */
  static String installation() {
    return Sandbox.client()
        .namespaces()
        .withName("slipway-system")
        .require()
        .getMetadata()
        .getUid();
  }

  void save(ReleasedFormat format, String state) throws IOException {
    Path folder = Files.createDirectories(format.fixtures());
    String word = object.at("/spec").has("script") ? "@SCRIPT_BATCH@\n" : "@COMMAND_BATCH@\n";
    for (Map.Entry<String, File> entry : files.entrySet()) {
      File file = entry.getValue();
      int shared = file.text.indexOf(SHARED_FROM);
      if (shared >= 0) {
        Files.writeString(folder.resolve(SHARED.get(word)), file.text.substring(shared));
        entry.setValue(new File(file.mode, file.text.substring(0, shared) + word));
      }
    }
    YAML.writeValue(folder.resolve(state + ".yaml").toFile(), this);
  }

  private static Map<String, File> read(String stateDir, String key) throws IOException {
    byte[] archive =
        Base64.getMimeDecoder()
            .decode(
                Job.shell(
                    "cd %s && tar --hard-dereference -c */%s/ | base64".formatted(stateDir, key)));
    Map<String, File> files = new TreeMap<>();
    try (var tar = new TarArchiveInputStream(new ByteArrayInputStream(archive))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        files.put(
            entry.getName(),
            entry.isSymbolicLink()
                ? new File("link", entry.getLinkName())
                : new File(
                    Integer.toOctalString(entry.getMode() & 0777),
                    new String(tar.readAllBytes(), UTF_8)));
      }
    }
    return files;
  }
}
