package dev.slipway.cli.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SlurmJobs of one namespace, and their subresources. */
public record Jobs(ApiServer server, String namespace) {
  public static final String API_VERSION = SlurmJob.GROUP + "/v1alpha1";

  static final Map<String, String> JSON = Map.of("Accept", "application/json");

  public static Jobs of(ConnectionFlags flags) throws IOException {
    ApiServer server = flags.connect();
    return new Jobs(server, server.namespace());
  }

  /** A manifest that has only its type. */
  public static ObjectNode manifest() {
    return Documents.object().put("apiVersion", API_VERSION).put("kind", "SlurmJob");
  }

  public JsonNode get(String name) throws IOException {
    return server.send("GET", collection() + "/" + Query.escape(name), JSON, null).json();
  }

  /** The job, with its array's lists whole where the status has cut them. */
  public JsonNode getWhole(String name) throws IOException {
    JsonNode job = get(name);
    if (job.at("/status/array").has("counts")) {
      job.withObject("/status")
          .set("array", ask(name, Subresource.ATTEMPTS, new Query(), null).path("array"));
    }
    return job;
  }

  public JsonNode service(String name) throws IOException {
    return server
        .send("GET", collection("slurmservices") + "/" + Query.escape(name), JSON, null)
        .json();
  }

  /** The Kubernetes Job of that name. */
  public JsonNode batchJob(String name) throws IOException {
    return server
        .send(
            "GET",
            "/apis/batch/v1/namespaces/" + Query.escape(namespace) + "/jobs/" + Query.escape(name),
            JSON,
            null)
        .json();
  }

  /** Those that a label selector matches, or all. */
  public JsonNode list(@Nullable String selector) throws IOException {
    return server
        .send("GET", collection() + new Query().with("labelSelector", selector), JSON, null)
        .json();
  }

  public JsonNode create(JsonNode job, boolean dryRun) throws IOException {
    ForeignFields.refuse(job);
    Query query =
        new Query().with("fieldValidation", "Strict").with("dryRun", dryRun ? "All" : null);
    return server.send("POST", collection() + query, JSON, job).json();
  }

  public void delete(String name) throws IOException {
    server.send("DELETE", collection() + "/" + Query.escape(name), JSON, null).json();
  }

  /** One line of JSON for each change after the given state, for a minute at most. */
  public Answer watch(JsonNode job) throws IOException {
    Query query =
        new Query()
            .with("watch", true)
            .with("timeoutSeconds", 60)
            .with("fieldSelector", "metadata.name=" + job.at("/metadata/name").asText())
            .with("resourceVersion", job.at("/metadata/resourceVersion").asText());
    return server.send("GET", collection() + query, JSON, null);
  }

  /** Asks a subresource that answers with one JSON document. */
  public JsonNode ask(String name, Subresource what, Query query, @Nullable JsonNode body)
      throws IOException {
    return server.send(what.method(), path(name, what) + query, JSON, body).json();
  }

  /** Asks a subresource that answers with frames. */
  public Answer stream(String name, Subresource what, Query query) throws IOException {
    Map<String, String> accept = Map.of("Accept", Frame.MEDIA_TYPE + ", application/json");
    return server.send(what.method(), path(name, what) + query, accept, null);
  }

  /** Opens a stream of frames in both directions. The operator waits for the first. */
  public Answer upgrade(String name, Subresource what, Query query) throws IOException {
    Map<String, String> upgrade =
        Map.of("Connection", "Upgrade", "Upgrade", Frame.PROTOCOL, "Content-Length", "0");
    return server.send(what.method(), path(name, what) + query, upgrade, null);
  }

  private String collection() {
    return collection("slurmjobs");
  }

  String collection(String resource) {
    return "/apis/" + API_VERSION + "/namespaces/" + Query.escape(namespace) + "/" + resource;
  }

  private String path(String name, Subresource what) {
    return "/apis/%s/%s/namespaces/%s/slurmjobs/%s/%s"
        .formatted(
            Subresource.GROUP,
            Subresource.VERSION,
            Query.escape(namespace),
            Query.escape(name),
            what.segment());
  }
}
