package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The running sandbox of this checkout, driven through its own command. */
public final class Sandbox {
  /** A Python with PyTorch, JAX and submitit, on every node. */
  public static final String PYTHON = "/opt/python/bin/python";

  /** The init that the operator ships, on every node. */
  public static final String INIT = "/opt/slipway-init/bin/slipway-init";

  private static final String COMMAND =
      Path.of("deploy/sandbox/sandbox").toAbsolutePath().toString();
  private static final int TIMEOUT_SECONDS = 600;
  private static final Map<String, String> VARIABLES = new ConcurrentHashMap<>();
  private static final Map<String, Integer> PORTS = new ConcurrentHashMap<>();
  private static KubernetesClient client;

  private Sandbox() {}

  /** What a command left behind. */
  public record Result(int exitCode, String stdout, String stderr) {
    /** The output of a command that must have succeeded, without surrounding white space. */
    public String ok() {
      if (exitCode != 0) {
        throw new AssertionError("exit code " + exitCode + "\n" + stdout + stderr);
      }
      return stdout.strip();
    }
  }

  /** Runs a command beside the API server and the operator, with the caller's files. */
  public static Result run(String... command) {
    return execute("", command(List.of("run"), command));
  }

  public static Result kubectl(String... arguments) {
    return kubectlWithInput("", arguments);
  }

  public static Result kubectlWithInput(String input, String... arguments) {
    return execute(input, command(List.of("run", "kubectl"), arguments));
  }

  public static Result apply(String yaml) {
    return kubectlWithInput(yaml, "apply", "-f", "-");
  }

  /** Runs a command on the login node, as usera and in its home. */
  public static Result login(String... command) {
    return loginAs("usera", command);
  }

  public static Result loginAs(String user, String... command) {
    return LoginShell.run(user, List.of(command));
  }

  public static Result loginWithInput(String user, String input, String... command) {
    return execute(input, command(List.of("login", "--user", user), command));
  }

  /** Runs a command on a compute node, outside Slurm. */
  public static Result onNode(String node, String user, String... command) {
    return execute("", command(List.of("login", "--user", user, "--node", node), command));
  }

  public static void stop(String part) {
    execute("", command(List.of("stop", part))).ok();
  }

  public static void kill(String part) {
    execute("", command(List.of("kill", part))).ok();
  }

  public static void start(String part) {
    start(part, Map.of());
  }

  /** Starts a part; the operator takes SLIPWAY_* and QUARKUS_* settings. */
  public static void start(String part, Map<String, String> settings) {
    ProcessBuilder command = command(List.of("start", part));
    command.environment().putAll(settings);
    execute("", command).ok();
  }

  public static String logs(String part) {
    return execute("", command(List.of("logs", part))).ok();
  }

  /** The BusyBox image, as {@code spec.image} takes it. */
  public static String image() {
    return variable("SANDBOX_IMAGE");
  }

  public static Path kubeconfig() {
    return Path.of(variable("KUBECONFIG"));
  }

  /** A loopback port of this JVM that leads to a host and port as the login node sees them. */
  public static int forward(String host, int port) {
    return PORTS.computeIfAbsent(
        host + ":" + port,
        address ->
            Tunnel.open(command(List.of("run", "socat", "-", "TCP:" + address + ",nodelay"))));
  }

  /** An administrator's client, shared by all tests: do not close it. */
  public static synchronized KubernetesClient client() {
    if (client == null) {
      Config config = Config.fromKubeconfig(kubeconfig().toFile());
      config.setMasterUrl("https://127.0.0.1:" + forward("127.0.0.1", 6443) + "/");
      client = new KubernetesClientBuilder().withConfig(config).build();
    }
    return client;
  }

  /** Any of the sandbox's commands, for a test that must hold the process itself. */
  public static ProcessBuilder command(List<String> first, String... rest) {
    return new ProcessBuilder(
        Stream.of(List.of(COMMAND), first, List.of(rest)).flatMap(List::stream).toList());
  }

  /** Runs any process to its end. */
  public static Result execute(String input, ProcessBuilder command) {
    try {
      Path directory = Files.createTempDirectory("sandbox");
      Path in = Files.writeString(directory.resolve("in"), input);
      Path out = directory.resolve("out");
      Path err = directory.resolve("err");
      try {
        command.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
        Process process = command.start();
        if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
          process.destroyForcibly();
          throw new AssertionError(command.command() + " did not end\n" + text(out) + text(err));
        }
        return new Result(process.exitValue(), text(out), text(err));
      } finally {
        for (Path file : List.of(in, out, err, directory)) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  private static String variable(String name) {
    return VARIABLES.computeIfAbsent(name, key -> run("printenv", key).ok());
  }
}
