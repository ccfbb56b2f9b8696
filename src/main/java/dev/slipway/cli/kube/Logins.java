package dev.slipway.cli.kube;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The SlurmLogin of a namespace on one cluster. */
public record Logins(Jobs jobs, String cluster) {
  /** Asks the operator which cluster is meant. */
  public static Logins of(Jobs jobs, @Nullable String cluster) throws IOException {
    Query query = new Query().with("cluster", cluster);
    return new Logins(
        jobs,
        jobs.ask(Subresource.NO_JOB, Subresource.LOGIN, query, null).path("cluster").asText());
  }

  /** One that is yet to be created has only its type and name. */
  public ObjectNode get() throws IOException {
    try {
      return (ObjectNode) send("GET", true, null);
    } catch (PluginException e) {
      if (e.httpStatus() != HTTP_NOT_FOUND) {
        throw e;
      }
      ObjectNode login = Jobs.manifest().put("kind", "SlurmLogin");
      login.putObject("metadata").put("name", cluster);
      return login;
    }
  }

  public void save(ObjectNode login) throws IOException {
    boolean exists = login.path("metadata").has("uid");
    send(exists ? "PUT" : "POST", exists, login);
  }

  public void delete() throws IOException {
    send("DELETE", true, null);
  }

  public Query query() {
    return new Query().with("cluster", cluster);
  }

  private JsonNode send(String method, boolean named, @Nullable JsonNode body) throws IOException {
    String path = jobs.collection("slurmlogins") + (named ? "/" + Query.escape(cluster) : "");
    return jobs.server().send(method, path, Jobs.JSON, body).json();
  }
}
