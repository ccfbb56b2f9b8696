package dev.slipway.cli.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The chosen context of the user's kubeconfig files, with the command line's flags laid over it.
 * The members of {@code cluster} and {@code user} are the file's own, with paths made absolute.
 */
record Kubeconfig(ObjectNode cluster, ObjectNode user, String namespace) {
  private static final Path SERVICE_ACCOUNT =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
  private static final List<String> PATH_MEMBERS =
      List.of("certificate-authority", "client-certificate", "client-key", "tokenFile");

  private record Source(Path file, JsonNode content) {}

  static Kubeconfig load(ConnectionFlags flags, Map<String, String> environment)
      throws IOException {
    List<Source> sources = read(flags.kubeconfig, environment);
    String contextName = flags.context != null ? flags.context : currentContext(sources);
    Kubeconfig config;
    if (contextName.isEmpty() && environment.containsKey("KUBERNETES_SERVICE_HOST")) {
      config = ofPod(environment);
    } else {
      JsonNode context = find(sources, "context", contextName);
      config =
          new Kubeconfig(
              find(sources, "cluster", context.path("cluster").asText()),
              find(sources, "user", requireNonNullElse(flags.user, context.path("user").asText())),
              context.path("namespace").asText());
    }
    return config.with(flags);
  }

  /** The content of {@code NAME-data}, or of the file {@code NAME}, if there is either. */
  static Optional<byte[]> pem(JsonNode owner, String name) throws IOException {
    String data = owner.path(name + "-data").asText("");
    if (!data.isEmpty()) {
      return Optional.of(Base64.getMimeDecoder().decode(data));
    }
    String file = owner.path(name).asText("");
    return file.isEmpty() ? Optional.empty() : Optional.of(Files.readAllBytes(Path.of(file)));
  }

  /** The headers with which the user acts as another. */
  List<Map.Entry<String, String>> impersonation() {
    List<Map.Entry<String, String>> headers = new ArrayList<>();
    add(headers, "User", user.path("as"));
    add(headers, "Uid", user.path("as-uid"));
    user.path("as-groups").forEach(group -> add(headers, "Group", group));
    user.path("as-user-extra")
        .forEachEntry(
            (key, values) ->
                values.forEach(value -> add(headers, "Extra-" + Query.escape(key), value)));
    return headers;
  }

  private static void add(List<Map.Entry<String, String>> headers, String name, JsonNode value) {
    if (!value.asText("").isEmpty()) {
      headers.add(Map.entry("Impersonate-" + name, value.asText()));
    }
  }

  private Kubeconfig with(ConnectionFlags flags) {
    if (flags.token != null) {
      user.remove(List.of("tokenFile", "exec"));
    }
    if (flags.insecure != null) {
      cluster.put("insecure-skip-tls-verify", flags.insecure);
    }
    override(cluster, "server", flags.server);
    override(cluster, "certificate-authority", flags.certificateAuthority);
    override(cluster, "tls-server-name", flags.tlsServerName);
    override(user, "client-certificate", flags.clientCertificate);
    override(user, "client-key", flags.clientKey);
    override(user, "token", flags.token);
    override(user, "username", flags.username);
    override(user, "password", flags.password);
    override(user, "as", flags.impersonatedUser);
    override(user, "as-uid", flags.impersonatedUid);
    if (!flags.impersonatedGroups.isEmpty()) {
      flags.impersonatedGroups.forEach(user.putArray("as-groups")::add);
    }
    if (!cluster.hasNonNull("server")) {
      throw new PluginException("no server is configured: set KUBECONFIG, or give --kubeconfig");
    }
    String chosen = requireNonNullElse(flags.namespace, namespace);
    return new Kubeconfig(cluster, user, chosen.isEmpty() ? "default" : chosen);
  }

  private static void override(ObjectNode entry, String member, @Nullable String flag) {
    if (flag != null) {
      entry.put(member, flag).remove(member + "-data");
    }
  }

  private static List<Source> read(@Nullable String named, Map<String, String> environment)
      throws IOException {
    String list = environment.getOrDefault("KUBECONFIG", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    List<String> names =
        named != null
            ? List.of(named)
            : list.isEmpty() ? List.of(home + "/.kube/config") : List.of(list.split(":", -1));
    List<Source> sources = new ArrayList<>();
    for (String name : names) {
      Path file = Path.of(name).toAbsolutePath();
      if (named != null || (!name.isEmpty() && Files.exists(file))) {
        for (JsonNode content : Documents.readYaml(Files.readString(file), name)) {
          sources.add(new Source(file, content));
        }
      }
    }
    return sources;
  }

  private static String currentContext(List<Source> sources) {
    for (Source source : sources) {
      String name = source.content().path("current-context").asText("");
      if (!name.isEmpty()) {
        return name;
      }
    }
    return "";
  }

  /** As in kubectl, the first file that has a name gives all of its entry. */
  private static ObjectNode find(List<Source> sources, String kind, String name) {
    if (name.isEmpty()) {
      return Documents.object();
    }
    for (Source source : sources) {
      for (JsonNode entry : source.content().path(kind + "s")) {
        if (entry.path("name").asText().equals(name)) {
          return entry.path(kind) instanceof ObjectNode found
              ? withAbsolutePaths(found, source.file())
              : Documents.object();
        }
      }
    }
    throw new PluginException(kind + " \"" + name + "\" does not exist in the kubeconfig");
  }

  private static ObjectNode withAbsolutePaths(ObjectNode entry, Path file) {
    for (String member : PATH_MEMBERS) {
      if (!entry.path(member).asText("").isEmpty()) {
        entry.put(member, file.resolveSibling(entry.get(member).asText()).toString());
      }
    }
    if (entry.path("exec") instanceof ObjectNode exec
        && exec.path("command").asText().contains("/")) {
      exec.put("command", file.resolveSibling(exec.get("command").asText()).toString());
    }
    return entry;
  }

  private static Kubeconfig ofPod(Map<String, String> environment) throws IOException {
    String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
    String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
    return new Kubeconfig(
        Documents.object()
            .put("server", "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port)
            .put("certificate-authority", SERVICE_ACCOUNT.resolve("ca.crt").toString()),
        Documents.object().put("tokenFile", SERVICE_ACCOUNT.resolve("token").toString()),
        Files.readString(SERVICE_ACCOUNT.resolve("namespace")).strip());
  }
}
