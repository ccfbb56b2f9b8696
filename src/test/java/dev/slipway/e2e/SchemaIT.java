package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.Manual;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the API server itself refuses. */
class SchemaIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {nodes: 1}                                                                  | exactly one of command, roles and script
      {command: [a], script: {inline: x}}                                         | exactly one of command, roles and script
      {command: []}                                                               | spec.command
      {command: [a], nodes: 0}                                                    | spec.nodes
      {command: [a], nodes: 99999999999}                                          | spec.nodes
      {command: [a], nodes: 4, tasks: 2}                                          | spec.tasks
      {command: [a], timeLimit: soon}                                             | spec.timeLimit
      {command: [a], timeLimit: -5}                                               | spec.timeLimit
      {command: [a], memoryPerNode: lots}                                         | spec.memoryPerNode
      {command: [a], memoryPerNode: 1G, memoryPerCpu: 1G}                         | at most one of memoryPerNode
      {command: [a], env: [{name: A=B}]}                                          | spec.env[0].name
      {command: [a], image: x, mounts: [{path: data}]}                            | spec.mounts[0].path
      {command: [a], mounts: [{path: /data}]}                                     | spec.mounts
      {args: [a]}                                                                 | args needs command or image
      {command: [a], scratch: [{mountPath: /s}]}                                  | scratch needs an image
      {command: [a], imageWorkingDir: true}                                       | imageWorkingDir needs an image
      {image: a, files: [{secret: s}]}                                            | give path, mountPath or both
      {command: [a], files: [{secret: s, path: ../up}]}                           | spec.files[0].path
      {command: [a], binding: {cpus: some}}                                       | spec.binding.cpus
      {command: [a], coordinator: {port: 70000}}                                  | spec.coordinator.port
      {command: [a], completesWith: head}                                         | spec.completesWith
      {command: [a], restart: {when: [Never]}}                                    | spec.restart.when[0]
      {command: [a], array: {indices: a-z}}                                       | spec.array.indices
      {script: {inline: x, path: y}}                                              | spec.script
      {script: {inline: x}, image: y}                                             | spec.script
      {command: [a], gpus: 1}                                                     | spec.gpus
      """)
  void aManifestThatCannotBeRightIsRefusedWithItsFieldNamed(String spec, String named) {
    assertThatThrownBy(() -> Job.run("wrong", spec))
        .isInstanceOf(KubernetesClientException.class)
        .hasMessageContaining(named);
  }

  @Test
  void onlyTheFieldsThatSlurmCanChangeAndOurOwnMayChange() {
    Job job =
        Job.run(
            "immutable",
            "{command: [a], nodes: 1, timeLimit: 90, array: {indices: 0-3}, managedBy: example.org/other}");

    job.patch("{\"spec\": {\"suspend\": true, \"ttlSecondsAfterFinished\": 5}}");
    job.patch(
        "{\"spec\": {\"timeLimit\": 5, \"partition\": \"a\", \"qos\": \"b\", \"array\": {\"maxRunning\": 2}, \"cluster\": \"east\"}}");

    Map.of(
            "command",
            "[\"b\"]",
            "nodes",
            "null",
            "account",
            "\"lab\"",
            "array",
            "{\"indices\": \"0-4\"}",
            "cluster",
            "\"west\"",
            "managedBy",
            "null")
        .forEach(
            (field, value) ->
                assertThatThrownBy(
                        () -> job.patch("{\"spec\": {\"%s\": %s}}".formatted(field, value)))
                    .hasMessageContaining(field + " is immutable")
                    .hasMessageMatching("(?s).*(apply it again|make a new job).*"));
    job.delete();
  }

  static Stream<String> manifestsOfTheManual() {
    return Manual.pages().stream().flatMap(page -> Manual.manifests(page).stream());
  }

  @ParameterizedTest(name = "manifest {index}")
  @MethodSource("manifestsOfTheManual")
  void everyManifestOfTheManualIsAccepted(String manifest) {
    String renamed = manifest.replaceFirst("name: [a-z]+", "name: from-the-manual");
    assertThat(Sandbox.kubectlWithInput(renamed, "create", "--dry-run=server", "-f", "-").ok())
        .contains("from-the-manual created");
  }

  @Test
  void kubectlExplainsTheFields() {
    assertThat(Sandbox.kubectl("explain", "sj.spec.timeLimit").ok())
        .contains("A bare number is minutes");
  }
}
