package dev.slipway.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * What proves who the user is: the value of an Authorization header, a client certificate, or both.
 */
record Identity(String authorization, Optional<byte[]> certificate, Optional<byte[]> key) {

  static Identity of(Kubeconfig config) throws IOException {
    JsonNode user = config.user();
    if (user.hasNonNull("exec")) {
      return fromCredentialPlugin(user.get("exec"), config.cluster());
    }
    String token = user.path("token").asText("");
    if (user.hasNonNull("tokenFile")) {
      token = Files.readString(Path.of(user.get("tokenFile").asText()));
    } else if (token.isEmpty()) {
      token = user.at("/auth-provider/config/id-token").asText("");
    }
    boolean hasPassword = token.isEmpty() && user.hasNonNull("username");
    return new Identity(
        hasPassword
            ? basic(user.get("username").asText() + ":" + user.path("password").asText())
            : bearer(token),
        Kubeconfig.pem(user, "client-certificate"),
        Kubeconfig.pem(user, "client-key"));
  }

  static String basic(String userAndPassword) {
    return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  private static String bearer(String token) {
    return token.isBlank() ? "" : "Bearer " + token.strip();
  }

  /** Whether the plugin gets the terminal, by the rule of its {@code interactiveMode}. */
  private static boolean isInteractive(JsonNode exec) {
    String mode = exec.path("interactiveMode").asText("IfAvailable");
    // The launcher names the descriptors that are terminals.
    boolean available = System.getProperty("slipway.terminals", "").contains("0");
    if (mode.equals("Always") && !available) {
      throw new PluginException(
          "the kubeconfig's credential plugin needs a terminal, and standard input is none");
    }
    return available && !mode.equals("Never");
  }

  @Override
  public String toString() {
    return "an identity";
  }

  private static Identity fromCredentialPlugin(JsonNode exec, JsonNode cluster) throws IOException {
    List<String> command = new ArrayList<>(List.of(exec.path("command").asText()));
    exec.path("args").forEach(argument -> command.add(argument.asText()));
    ProcessBuilder plugin = new ProcessBuilder(command);
    for (JsonNode variable : exec.path("env")) {
      plugin.environment().put(variable.path("name").asText(), variable.path("value").asText());
    }
    boolean interactive = isInteractive(exec);
    plugin.redirectInput(
        interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
    ObjectNode request = Documents.object().put("kind", "ExecCredential");
    request.set("apiVersion", exec.get("apiVersion"));
    ObjectNode spec = request.putObject("spec").put("interactive", interactive);
    if (exec.path("provideClusterInfo").asBoolean()) {
      spec.set("cluster", cluster);
    }
    plugin.environment().put("KUBERNETES_EXEC_INFO", request.toString());
    // A plugin that sends the user to a browser says so on standard error.
    Process process = plugin.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    process.getOutputStream().close();
    String answer = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0 || !answer.strip().startsWith("{")) {
      throw new PluginException(
          "the kubeconfig's credential plugin " + command.get(0) + " gave no credential");
    }
    JsonNode status = Documents.readJson(answer).path("status");
    return new Identity(
        bearer(status.path("token").asText("")),
        bytes(status.path("clientCertificateData")),
        bytes(status.path("clientKeyData")));
  }

  private static Optional<byte[]> bytes(JsonNode text) {
    return text.isTextual() ? Optional.of(text.asText().getBytes(UTF_8)) : Optional.empty();
  }
}
