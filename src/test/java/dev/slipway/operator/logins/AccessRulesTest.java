package dev.slipway.operator.logins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.RunId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessRulesTest {
  private static final List<ClusterAccess> ACCOUNTS =
      Stream.of(
              Manifests.cluster(
                  "east",
                  """
                  access:
                    - {namespaces: [vision], user: first}
                    - {namespaceSelector: {matchLabels: {hpc: east}, matchExpressions: [{key: tier, operator: NotIn, values: [guest]}]}, user: second}
                  """),
              Manifests.cluster(
                  "west",
                  "access: [{namespaces: [both], user: third}, {namespaces: [settled], user: fourth, default: true}]"))
          .flatMap(
              cluster ->
                  cluster.getSpec().access().stream()
                      .map(access -> new ClusterAccess(cluster, access, null, null)))
          .toList();

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      vision, east, staff,     , first
      speech, east, staff,     , second
      both,   east, staff, west, third
      settled, east, staff,    , fourth
      settled, east, staff, east, second
      both,   east, staff,     , several clusters
      speech, east, guest,     , No SlurmCluster has
      speech, none, staff,     , No SlurmCluster has
      vision, east, staff, west, No SlurmCluster named "west"
      """)
  void theFirstEntryThatMatchesCounts(
      String namespace, String hpc, String tier, String cluster, String expected) {
    String result;
    try {
      result =
          AccessRules.choose(ACCOUNTS, namespace, Map.of("hpc", hpc, "tier", tier), cluster).user();
    } catch (AccessRules.NoAccess e) {
      result = e.getMessage();
    }
    assertThat(result).contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      east,  second, train, second
      west,  fourth, train, fourth
      east,  first,  train, no longer runs as that account
      north, second, train, belongs to SlurmCluster "north"
      east,  second, copy,  fourth
      """)
  void aStagedJobKeepsItsClusterAndAccountAndGainsNoOther(
      String cluster, String user, String name, String expected) {
    SlurmJob job = Manifests.job("{command: [a], cluster: west}");
    job.getMetadata().setNamespace("settled");
    String runId = RunId.current(job);
    job.getMetadata()
        .setAnnotations(
            Map.of(
                SlurmJob.RUN_ID,
                runId,
                SlurmJob.STAGED,
                runId,
                SlurmJob.STAGED_ON,
                cluster,
                SlurmJob.STAGED_AS,
                user));
    job.getMetadata().setName(name);
    job.getMetadata().setUid("restored");
    String result;
    try {
      result = AccessRules.choose(ACCOUNTS, job, Map.of("hpc", "east")).user();
    } catch (AccessRules.NoAccess e) {
      result = e.getMessage();
    }

    assertThat(result).contains(expected);
  }

  @Test
  void aLocalClusterIsRefusedBesideAnyOther() {
    SlurmCluster local = Manifests.cluster("here", "{local: {}, access: []}");

    assertThat(AccessRules.refusal(local, List.of("here"))).isNull();
    assertThat(AccessRules.refusal(local, List.of("here", "east")).message())
        .contains("keys of east");
    assertThat(AccessRules.refusal(ACCOUNTS.get(0).cluster(), List.of("here", "east"))).isNull();
  }
}
