package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmJob;
import dev.slipway.run.JobDirectory;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslationTest {
  private static final Sources SOURCES =
      new Sources() {
        @Override
        public Map<String, byte[]> secret(String name) {
          return name.equals("vault") ? Map.of("TOKEN", "hush-hush".getBytes(UTF_8)) : null;
        }

        @Override
        public Map<String, byte[]> configMap(String name) {
          return switch (name) {
            case "conf" -> Map.of("TOKEN", "plain".getBytes(UTF_8), "RATE", "1".getBytes(UTF_8));
            case "huge" -> Map.of("blob", new byte[9 << 20]);
            default -> null;
          };
        }
      };

  private static Submission translate(String job, String site) {
    SlurmClusterSpec cluster =
        Manifests.cluster("c", "{access: [{defaults: {reservation: ours}}, {}], " + site + "}")
            .getSpec();
    SiteRules rules =
        SiteRules.of(
            cluster,
            cluster.access().get(site.contains("reservation") ? 0 : 1),
            SiteProfile.choose(cluster.profile(), "Linux", "6", "login"));
    return Translation.of(
        Manifests.job("{" + job + "}"),
        new Site(new JobDirectory("/state", "lab.train.0"), "/state/init/0", rules, null),
        SOURCES,
        null);
  }

  /** The header's options and then the command line's, less those that every job has. */
  private static String sent(Submission submission) {
    return Stream.concat(
            submission
                .batch()
                .lines()
                .filter(line -> line.startsWith("#SBATCH"))
                .map(line -> line.replace("#SBATCH ", "#")),
            submission.options().stream())
        .filter(
            option ->
                !option.matches(
                    "--(job-name=train|output=/state/records/lab.train.0/slurm(-%a)?.log|open-mode=append|requeue)"))
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                | ''                                            | ''
      memoryPerNode: 0, gpusPerNode: 0, gpuType: a100   | ''                                            | --gpus-per-node=0 --mem=0
      gpusPerTask: 2, gpuType: h100, exclusive: true    | ''                                            | --gpus-per-task=h100:2 --exclusive
      timeLimit: 90, sbatchArgs: [--ti, "5"]            | ''                                            | ambiguous
      timeLimit: 90, sbatchArgs: [-t5, --image=x]       | ''                                            | --time=5 --image=x
      memoryPerNode: 1G, sbatchArgs: [--mem-per-c=5]    | ''                                            | --mem-per-cpu=5
      array: {indices: 0-9, maxRunning: 2}              | ''                                            | --array=0-9%2
      checkpoint: {signal: sigusr1, beforeSeconds: 90}  | ''                                            | --signal=B:URG@90
      gpusPerNode: 1                                    | defaults: {gpuType: l4, gpusPerTask: 2}       | --gpus-per-node=l4:1
      qos: mine                                         | defaults: {qos: site, reservation: site}      | #--reservation=ours --qos=mine
      exclusive: false                                  | defaults: {exclusive: true}                   | ''
      sbatchArgs: [--part=mine]                         | overrides: {partition: site}                  | --partition=site
      sbatchArgs: [-C, fast, --nice=1], memoryPerGpu: 1 | profile: rsc, drop: [--nice]                  | --partition=learn
      nodes: 2, sbatchArgs: [--nice=1]                  | drop: [sbatchArgs]                            | --nodes=2
      exclude: "a[1 - 2] b"                             | exclude: "bad[01-03]"                         | --exclude=a[1-2],b,bad[01-03]
      """)
  void precedenceIsOverridesThenArgumentsThenFieldsThenDefaults(
      String fields, String site, String expected) {
    String job = "command: [a], " + fields;
    if (expected.equals("ambiguous")) {
      assertThatThrownBy(() -> translate(job, site))
          .isInstanceOf(InvalidJob.class)
          .hasMessageContaining("spec.sbatchArgs")
          .hasMessageContaining("--time");
    } else {
      assertThat(sent(translate(job, site))).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -t 5 --mem=1 -Q                | nodes: 2         | defaults: {timeLimit: 9, memoryPerCpu: 9} | #--time=5 #--mem=1 --nodes=2
      -N 1 --mem=1                   | nodes: 2, memoryPerCpu: 0 | ''                               | --nodes=2 --mem-per-cpu=0
      -J mine -C fast --gres=gpu:1   | ''               | profile: aws, defaults: {gpusPerNode: 8}  | #--job-name=mine #--gres=gpu:1
      -p a\\n#SBATCH hetjob\\n#SBATCH -p b | ''         | overrides: {partition: site}              | #hetjob #--partition=site --partition=site
      """)
  void aHeaderRanksBetweenFieldsAndDefaults(
      String header, String fields, String site, String expected) {
    assertThat(
            sent(
                translate(
                    "script: {inline: \"#!/bin/sh\\n#SBATCH " + header + "\\ntrue\"}, " + fields,
                    site)))
        .isEqualTo(expected);
  }

  @Test
  void eachChangeBySiteIsToldAndADefaultIsNone() {
    Submission submission =
        translate(
            "command: [a], partition: gpu, constraint: fast, setup: module load x",
            "profile: rsc, defaults: {qos: normal}");

    assertThat(submission.adjustments())
        .containsExactlyInAnyOrder(
            "The site sets partition (--partition=learn) in place of --partition=gpu.",
            "The site does not accept constraint, so --constraint=fast was dropped.",
            "The site does not accept setup, so it was dropped.");
    assertThat(submission.batch()).doesNotContain("module load");
  }

  @ParameterizedTest
  @CsvSource({
    "auto, Linux, 5.15.0-1051-aws, ip-10, aws", "auto, Linux, 6.1, ip-10.ec2.internal, aws",
        "auto, Darwin, 23-aws, mac.ec2, darwin",
    "auto, Linux, 5.15.0-aws, dev.fair, aws", "auto, Linux, 6.1, dev.fair, fair",
        "auto, Darwin, 23, a.facebook.com, rsc",
    "auto, Linux, 6.1-aws-x, fair.example.org, default",
        "default, Linux, 5.15.0-aws, dev.fair, default", "rsc, Linux, 6.1, login, rsc"
  })
  void theFirstProfileThatFitsIsDetectedUnlessOneIsNamed(
      String wanted, String system, String release, String host, String profile) {
    assertThat(SiteProfile.choose(wanted, system, release, host).name()).isEqualTo(profile);
  }

  @Test
  void envOutranksEnvFromAndSecretsAreOnlyInTheSecretsDirectory() {
    Submission submission =
        translate(
            "command: [a, $(RATE), $$(TOKEN)], envFrom: [{configMapRef: {name: conf}}, {secretRef: {name: vault}}], env: [{name: RATE, value: '2'}], files: [{secret: vault, path: ./keys/}]",
            "");

    assertThat(new String(submission.secrets().get("env"), UTF_8))
        .isEqualTo("RATE=2\0TOKEN=hush-hush\0SLIPWAY_FILES=/state/secrets/lab.train.0/files\0");
    assertThat(submission.secrets()).containsOnlyKeys("env", "masks", "files/keys/TOKEN");
    assertThat(submission.records().values())
        .noneMatch(file -> new String(file, UTF_8).contains("hush"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      command: [a], sbatchArgs: [-W]                                                  | spec.sbatchArgs: --wait is not allowed
      command: [a], sbatchArgs: [--test]                                              | --test-only is not allowed
      command: [a], sbatchArgs: [-M, other]                                           | use cluster
      command: [a], sbatchArgs: [--dep=afterok:1]                                     | use dependsOn
      command: [a], exclude: "k[3-1]"                                                 | spec.exclude
      command: [a], gpuType: h100                                                     | spec.gpuType
      command: [a], image: /x.sif                                                     | no container runtime
      command: ["a\\0"]                                                               | NUL
      command: [a], array: {indices: 0-50000}                                         | limit of 50,000 elements
      command: [a, "--t=$(TOKEN)"], envFrom: [{secretRef: {name: vault}}]             | $(TOKEN) would put a secret
      command: [a], files: [{configMap: huge, path: a}, {configMap: huge, path: b}]   | spec.files is over the limit of 16,777,216 bytes
      command: [a], files: [{configMap: conf, path: a}, {secret: vault, path: a}]     | both give a/TOKEN
      command: [a], env: [{name: BIG, value: LONG}]                                   | BIG is over the limit of 131,071 bytes
      command: [LONG]                                                                 | an argument is over the limit
      command: [a], sbatchArgs: [--comment=LONG]                                      | spec.sbatchArgs: an argument is over the limit
      command: [a], sbatchArgs: [--comment, NEARLY]                                   | sbatch: an argument is over the limit
      command: [a], srunArgs: [LONG]                                                  | spec.srunArgs: an argument is over the limit
      command: [a], srunArgs: ["a\\0"]                                                | spec.srunArgs: an argument holds a NUL
      command: [a], workingDir: LONG                                                  | spec.workingDir
      command: [a], mounts: [{path: LONG}]                                            | spec.mounts
      script: {inline: "#!/bin/sh", args: [LONG]}                                     | spec.script.args: an argument is over the limit
      script: {inline: "#!/bin/sh", args: [MANY]}                                     | spec.script.args: the command line is over the limit
      script: {inline: "echo no interpreter"}                                         | spec.script: line 1
      script: {inline: "#!/bin/sh\\n#SBATCH --wait\\ntrue"}                           | spec.script: --wait
      """)
  void whatCanNeverRunIsRefusedByName(String job, String why) {
    String spec =
        job.replace("MANY", "NEARLY,".repeat(16))
            .replace("NEARLY", "x".repeat(Limits.WORD_BYTES))
            .replace("LONG", "x".repeat(Limits.WORD_BYTES + 1));
    assertThatThrownBy(() -> translate(spec, ""))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining(why);
  }

  @Test
  void aScriptPastTheLimitIsRefusedAndOneInAnOlderEncodingKeepsItsBytes() {
    SlurmJob job = Manifests.job("script: {path: run.sh}");
    Site site = new Site(new JobDirectory("/state", "lab.train.0"), "/init", SiteRules.NONE, null);
    byte[] latin = "#!/bin/sh\necho café\n".getBytes(ISO_8859_1);

    assertThat(Translation.of(job, site, SOURCES, latin).records().get("script")).isEqualTo(latin);
    assertThatThrownBy(() -> Translation.of(job, site, SOURCES, new byte[Limits.SCRIPT_BYTES + 1]))
        .hasMessageContaining("limit of 4,194,304 bytes");
  }

  @Test
  void aMissingKeyIsWaitedForUnlessItIsOptional() {
    String job =
        "command: [a], env: [{name: A, valueFrom: {secretKeyRef: {name: vault, key: other, optional: %s}}}]";

    assertThat(translate(job.formatted(true), "").secrets()).isEmpty();
    assertThatThrownBy(() -> translate(job.formatted(false), ""))
        .isInstanceOf(MissingInput.class)
        .hasMessage("Waiting for key \"other\" of Secret \"vault\".");
  }
}
