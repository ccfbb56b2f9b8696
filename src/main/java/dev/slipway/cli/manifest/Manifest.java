package dev.slipway.cli.manifest;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.ApiServer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A SlurmJob that has not been created, and the namespace in which it would be. */
public record Manifest(Jobs jobs, JsonNode job) {
  /** The SlurmJobs in a file. Its other documents, such as ConfigMaps, are passed over. */
  public static List<Manifest> read(String file, ConnectionFlags connection) throws IOException {
    return read(file, connection, "SlurmJob");
  }

  /** The same with Kubernetes' own Jobs, and those that its CronJobs would make. */
  static List<Manifest> readAnyKind(String file, ConnectionFlags connection) throws IOException {
    return read(file, connection, "SlurmJob|Job|CronJob");
  }

  private static List<Manifest> read(String file, ConnectionFlags connection, String kinds)
      throws IOException {
    List<JsonNode> documents = Documents.readYaml(Console.read(file), file);
    List<JsonNode> found =
        documents.stream()
            .filter(document -> kind(document).matches(kinds))
            .map(document -> kind(document).equals("CronJob") ? jobOf(document) : document)
            .toList();
    if (found.isEmpty()) {
      throw new PluginException(file + " holds no SlurmJob" + insteadOfAJob(documents));
    }
    ApiServer server = connection.connect();
    List<Manifest> manifests = new ArrayList<>();
    for (JsonNode job : found) {
      String namespace = job.at("/metadata/namespace").asText(server.namespace());
      if (connection.namespace() != null && !namespace.equals(connection.namespace())) {
        throw new PluginException(
            "%s names the namespace \"%s\", but -n names \"%s\""
                .formatted(file, namespace, connection.namespace()));
      }
      manifests.add(new Manifest(new Jobs(server, namespace), job));
    }
    return manifests;
  }

  private static JsonNode jobOf(JsonNode cronJob) {
    ObjectNode job = Documents.object().put("apiVersion", "batch/v1").put("kind", "Job");
    job.set("spec", cronJob.at("/spec/jobTemplate/spec"));
    ObjectNode metadata = job.putObject("metadata");
    metadata.set("annotations", cronJob.at("/spec/jobTemplate/metadata/annotations"));
    metadata.set("name", cronJob.at("/metadata/name"));
    metadata.set("namespace", cronJob.at("/metadata/namespace"));
    metadata.removeIf(JsonNode::isMissingNode);
    return job;
  }

  private static String kind(JsonNode document) {
    return document.path("kind").asText();
  }

  private static String insteadOfAJob(List<JsonNode> documents) {
    String kinds =
        documents.stream()
            .map(Manifest::kind)
            .filter(kind -> !kind.isEmpty())
            .distinct()
            .collect(joining("\", \""));
    return kinds.isEmpty()
        ? ": turn a script into one with kubectl slurm import"
        : ", only kind \"" + kinds + "\"";
  }

  /** Has the API server validate the job, and then the operator render or test it. */
  public JsonNode check(String mode) throws IOException {
    String name = job.at("/metadata/name").asText("unnamed");
    try {
      ObjectNode fresh = job.deepCopy();
      fresh.withObjectProperty("metadata").remove("resourceVersion");
      if (!kind(job).equals("Job")) {
        name = jobs.create(fresh, true).at("/metadata/name").asText();
      }
    } catch (PluginException e) {
      // A name that is taken, or no right to create, says nothing about the manifest.
      if (e.httpStatus() != HTTP_CONFLICT && e.httpStatus() != HTTP_FORBIDDEN) {
        throw e;
      }
    }
    JsonNode answer = jobs.ask(name, Subresource.CHECK, new Query().with("mode", mode), job);
    answer.path("warnings").forEach(warning -> Console.warn(warning.asText()));
    return answer;
  }
}
