package dev.slipway.operator.apiserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.site.OtherGate;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.SiteFactsBuilder;
import dev.slipway.site.sessions.Preflight;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFindingsTest {
  private static SiteFindings site(String spec, String... answers) {
    Map<String, Preflight.Outcome> outcomes = new HashMap<>();
    for (String answer : answers) {
      String[] parts = answer.split(" ", 3);
      outcomes.put(parts[0], new Preflight.Outcome(parts[1].equals("0"), parts[2]));
    }
    return new SiteFindings(
        Manifests.cluster("c", "{access: [{}], " + spec + "}").getSpec(),
        new SiteFacts(
            "/s",
            "/s/init/0",
            "me",
            "Linux",
            "6",
            "login",
            "24.11",
            "genius",
            Set.of(),
            Set.of(),
            null),
        outcomes);
  }

  @ParameterizedTest
  @CsvSource({
    "x86_64, x86_64, true",
    "x86_64 aarch64, aarch64, true",
    "x86_64, '', true",
    "x86_64, aarch64 x86_64, false"
  })
  void theInitMustFitEveryNode(String builds, String nodes, boolean fits) {
    Finding finding = site("", "builds 0 " + builds, "nodes 0 " + nodes).init();

    assertThat(finding.ok()).isEqualTo(fits);
    assertThat(finding.detail())
        .contains(fits ? "intact" : "architecture aarch64, and the init is built for x86_64");
  }

  @ParameterizedTest
  @CsvSource({"'', '', true", "'', vsc, false", "slurmCluster: genius, vsc, true"})
  void inAFederationJobsMustBeKeptToOneCluster(String spec, String federation, boolean ok) {
    Finding finding = site(spec, "federation 0 " + federation).slurm();

    assertThat(finding.ok()).isEqualTo(ok);
    assertThat(finding.fix()).contains(ok ? "" : "set spec.slurmCluster to genius");
  }

  @ParameterizedTest
  @CsvSource({
    "genius wice, Invalid partition, set spec.slurmCluster to wice",
    "genius, Please name a cluster with -M, the site needs -M",
    "genius, Invalid account, spec.defaults"
  })
  void aRefusalPointsToTheClustersNameOnlyWithReason(String clusters, String refusal, String fix) {
    Preflight.Outcome refused = new Preflight.Outcome(false, refusal);

    assertThat(site("", "clusters 0 " + clusters).submission(refused, refused).fix()).contains(fix);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                 | apptainer | add `module load apptainer` to spec.setup
      ''                                                 | ''        | put apptainer, podman or ch-run on PATH
      runtime: Apptainer, setup: module load apptainer   | apptainer | ''
      runtime: 'engine {image}'                          | ''        | ''
      """)
  void aRuntimeInAModuleIsNamed(String spec, String modules, String fix) {
    Finding finding = site(spec, "modules 0 " + modules).runtime();

    assertThat(finding.ok()).isEqualTo(fix.isEmpty());
    assertThat(finding.fix()).contains(fix);
  }

  @ParameterizedTest
  @CsvSource({"'', true, may lack a fix", "part, false, its verbs part can serve"})
  void anOlderGateIsToldOfAndFailsTheCheckIfItLeaks(String leaky, boolean ok, String words) {
    SiteFindings ours = site("", "gate 0 abc /opt/gate");
    OtherGate other = new OtherGate(leaky.isEmpty() ? List.of() : List.of(leaky));
    Finding finding =
        new SiteFindings(
                ours.spec(),
                SiteFactsBuilder.builder(ours.facts()).otherGate(other).build(),
                ours.answers())
            .gate()
            .orElseThrow();

    assertThat(ours.gate()).contains(Finding.passed("gate", "forced by the site, at /opt/gate"));
    assertThat(finding.ok()).isEqualTo(ok);
    assertThat(finding.toString()).contains(words, "kubectl slurm gate");
  }
}
