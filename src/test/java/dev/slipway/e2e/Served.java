package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmService;
import dev.slipway.api.SlurmServiceStatus;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A SlurmService in the sandbox, as its owner and its callers see it. */
record Served(String namespace, String name) implements AutoCloseable {
  static final String PROGRAMS = "/run/checkout/src/test/resources/service/";
  static final String SERVERS = "/opt/servers/bin/";

  /** The test's own server, with these further fields of the spec and of the template's job. */
  static Served run(String stem, String fields, String jobFields) {
    return new Served("default", Job.unique(stem)).apply(fields, jobFields);
  }

  /** An example, with the sandbox's servers on its PATH, and with one text replaced. */
  static Served example(String file, String name, String text, String replacement)
      throws IOException {
    String setup = "      setup: PATH=" + SERVERS + ":$PATH\n";
    Sandbox.apply(Files.readString(Path.of(file)).replace(text, replacement) + setup).ok();
    return new Served("default", name);
  }

  static void keepToken(String secret, String token) {
    Sandbox.apply(
            "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {token: \"%s\"}}"
                .formatted(secret, token)
                .indent(1))
        .ok();
  }

  Served apply(String fields, String jobFields) {
    Sandbox.apply(manifest(fields, jobFields)).ok();
    return this;
  }

  String manifest(String fields, String jobFields) {
    return """
        apiVersion: slipway.dev/v1alpha1
        kind: SlurmService
        metadata: {namespace: %s, name: %s}
        spec: {%s, template: {spec: {command: [python3, %sserver.py], %s}}}
        """
        .formatted(namespace, name, fields, PROGRAMS, jobFields);
  }

  SlurmServiceStatus status() {
    return Sandbox.client()
        .resources(SlurmService.class)
        .inNamespace(namespace)
        .withName(name)
        .require()
        .status();
  }

  SlurmServiceStatus reaches(Predicate<SlurmServiceStatus> wanted) {
    return Job.until(name, this::status, wanted);
  }

  /** Waits until exactly so many replicas live, and all are ready and current. */
  SlurmServiceStatus settles(int replicas) {
    return reaches(
        status ->
            status.replicas() == replicas
                && status.updatedReplicas() == replicas
                && status.desiredReplicas() == replicas);
  }

  /** The message of a condition, once it has this reason and says this. */
  void shows(String reason, String text) {
    reaches(
        status ->
            status.conditions().stream()
                .anyMatch(
                    one -> one.getReason().equals(reason) && one.getMessage().contains(text)));
  }

  Job best() {
    return new Job(namespace, status().jobs().get(0).name());
  }

  /** As kube-proxy would find them, each as host and port. */
  List<String> endpoints() {
    return Sandbox.client()
        .resources(EndpointSlice.class)
        .inNamespace(namespace)
        .withLabel("kubernetes.io/service-name", name)
        .list()
        .getItems()
        .stream()
        .flatMap(
            slice ->
                slice.getEndpoints().stream()
                    .map(
                        one -> one.getAddresses().get(0) + ":" + slice.getPorts().get(0).getPort()))
        .toList();
  }

  String address() {
    return Job.until(name + " has an endpoint", this::endpoints, found -> !found.isEmpty()).get(0);
  }

  /** The body, a space and the status. */
  String get(String path, String... options) {
    List<String> words =
        new ArrayList<>(
            List.of("curl", "-sm150", "-w", " %{http_code}", "http://" + address() + path));
    words.addAll(List.of(options));
    return Sandbox.run(words.toArray(String[]::new)).ok();
  }

  /** Runs one of the tests' Python programs as a caller. */
  static Plugin.Running python(String program, String... arguments) {
    String python = Sandbox.login("realpath", SERVERS + "python").ok();
    return new Plugin.Running(
        Stream.concat(
                Stream.of(python, "src/test/resources/service/" + program), Stream.of(arguments))
            .toArray(String[]::new));
  }

  Plugin.Running underLoad() {
    Plugin.Running load = python("load.py", namespace, name);
    load.expect("answer from");
    return load;
  }

  /** Ends a caller, and returns all that it has printed. */
  static String finish(Plugin.Running caller) throws IOException {
    caller.type("\n");
    assertThat(caller.exitCode()).as(caller.output()).isZero();
    return caller.output();
  }

  @Override
  public void close() {
    Sandbox.kubectl(
            "delete", "slurmservice", "-n", namespace, name, "--cascade=foreground", "--timeout=3m")
        .ok();
  }
}
