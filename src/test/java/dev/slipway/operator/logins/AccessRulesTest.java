package dev.slipway.operator.logins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
}
