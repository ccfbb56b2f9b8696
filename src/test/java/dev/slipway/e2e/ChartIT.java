package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.e2e.Sandbox.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChartIT {
  @Test
  void thePlainManifestsAreTheCharts() {
    assertThat(Path.of("deploy/manifests/slipway.yaml"))
        .as("run: deploy/manifests/generate >deploy/manifests/slipway.yaml")
        .hasContent(Sandbox.run("deploy/manifests/generate").ok());
    assertThat(Path.of("deploy/manifests/jobs/rbac.yaml"))
        .hasContent(Sandbox.run("deploy/manifests/generate", "jobs").ok());
    assertThat(Path.of("deploy/manifests/services/gateway.yaml"))
        .hasContent(Sandbox.run("deploy/manifests/generate", "services").ok());
  }

  @ParameterizedTest
  @ValueSource(strings = {"replicas=1", "jobs=null,kueue=null,services=null"})
  void jobsAndKueueAreOffUntilTheyAreSetAlsoUnderAnEarlierReleasesValues(String values) {
    assertThat(Sandbox.run("helm", "template", "deploy/chart", "--set", values).ok())
        .doesNotContain(
            "SLIPWAY_JOBS",
            "SLIPWAY_KUEUE",
            "slipway-gateway",
            "apiGroups: [batch], resources",
            "apiGroups: [kueue",
            "[slurmjobs], verbs: [create]");
  }

  @Test
  void theChartHasTheProjectsVersion() {
    String version =
        Sandbox.run("sed", "-n", "s|^  <version>\\(.*\\)</version>|\\1|p", "pom.xml").ok();
    assertThat(Path.of("deploy/chart/Chart.yaml"))
        .content()
        .contains("\nversion: " + version + "\n", "\nappVersion: " + version + "\n");
  }

  @Test
  void theOperatorsPodMeetsTheRestrictedStandardAndALooserOneWouldNot() {
    String pod =
        "kubectl get deployment slipway -n slipway-system -o json"
            + " | jq '.spec.template | {apiVersion: \"v1\", kind: \"Pod\", metadata: {name: \"p\"}, spec} | %s'"
            + " | kubectl create -n slipway-system --dry-run=server -f -";
    Sandbox.run("sh", "-c", pod.formatted(".")).ok();
    assertThat(Sandbox.run("sh", "-c", pod.formatted("del(.spec.securityContext)")).stderr())
        .contains("violates PodSecurity \"restricted");
  }

  @Test
  void theAlertsFireWhenTheyShouldOnMetricsThatExist() throws IOException {
    Sandbox.run("promtool", "test", "rules", "src/test/resources/alerts-test.yaml").ok();
    String chart =
        Sandbox.run("helm", "template", "deploy/chart", "--set=monitoring.enabled=true").ok();
    assertThat(chart).contains("kind: ServiceMonitor", "alert: SlipwayLoginDown");

    Job.run("metrics", "command: [id]").succeeds();
    List<String> used =
        Pattern.compile("slipway_\\w+")
            .matcher(Files.readString(Path.of("deploy/chart/alerts.yaml")))
            .results()
            .map(name -> "\n" + name.group() + "{")
            .toList();
    assertThat(Sandbox.run("curl", "--silent", "http://127.0.0.1:8080/q/metrics").ok())
        .contains(used);
  }

  @ParameterizedTest
  @CsvSource({
    "get secrets -n default, yes",
    "list secrets -n default, no",
    "create secrets -n default, no",
    "create jobs -n default, no",
    "delete jobs -n default, no",
    "create pods -n slipway-system, no",
    "update slurmclusters -A, no",
    "update secrets/usera-login -n slipway-system, no",
    "patch secrets/usera-login -n slipway-system, no",
    "patch apiservices/v1.apps -A, no"
  })
  void theOperatorMayDoLittle(String action, String answer) {
    String question = "auth can-i --as system:serviceaccount:slipway-system:slipway " + action;
    assertThat(Sandbox.kubectl(question.split(" ")).stdout().strip()).isEqualTo(answer);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "get secrets -n default",
        "list slurmjobs -A",
        "create secrets -n slipway-system",
        "patch configmaps -n slipway-system"
      })
  void theGatewayMayDoLess(String action) {
    String question =
        "auth can-i --as system:serviceaccount:slipway-system:slipway-gateway " + action;
    assertThat(Sandbox.kubectl(question.split(" ")).stdout().strip()).isEqualTo("no");
  }

  @Test
  void theAlertForTheAggregatedApiReadsAMetricOfTheApiServer() {
    assertThat(Sandbox.kubectl("get", "--raw", "/metrics").ok())
        .contains("aggregator_unavailable_apiservice{name=\"v1alpha1.subresources.slipway.dev\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      api.port=10250                 | 10250 10250  false
      api.port=443                   | 443 443 443 false
      api.port=9443,hostNetwork=true | 9443 9443  true
      """)
  void theApisPortAndNetworkCanBeChosen(String settings, String expected) {
    String script =
        """
        helm template deploy/chart -n default --set "$0" -s templates/deployment.yaml | kubectl create --dry-run=server -o json -f - |
          jq -r '.spec.template.spec | [(.containers[0] | .ports[1].containerPort, (.env | from_entries).SLIPWAY_API_PORT),
            .securityContext.sysctls[0].value, .hostNetwork == true] | join(" ")'
        """;
    assertThat(Sandbox.run("sh", "-c", script, settings).ok()).isEqualTo(expected);
  }

  @Test
  void jobsAreRefusedWhereKubernetesWouldRunThemAsPods() {
    String[] render =
        "helm template deploy/chart --set jobs.enabled=true --kube-version 1.31.4".split(" ");

    assertThat(Sandbox.run(render).stderr()).contains("needs Kubernetes 1.32");
  }

  @Test
  void theChartHoldsNoLinkAndACopyWithoutItsCrdsIsRefused(@TempDir Path copy) {
    String strip = "cp -R deploy/chart/. $0 && rm -r $0/resources && helm template $0";

    assertThat(Sandbox.run("find", "deploy/chart", "-type", "l").ok()).isEmpty();
    assertThat(Sandbox.run("sh", "-c", strip, copy.toString()).stderr())
        .contains("lacks resources/");
  }

  @Test
  void aPortThatTheNodeCannotGiveIsRefused() {
    assertThat(
            Sandbox.run("helm", "template", "deploy/chart", "--set=api.port=10250,hostNetwork=true")
                .stderr())
        .contains("not the kubelet's 10250");
  }

  @ParameterizedTest
  @CsvSource({
    "api.port=8080, port",
    "replica=2, replica",
    "watchNamespaces={Team_B}, watchNamespaces"
  })
  void aMistakenValueIsRefusedByName(String setting, String name) {
    Result result = Sandbox.run("helm", "template", "deploy/chart", "--set", setting);
    assertThat(result.exitCode()).isOne();
    assertThat(result.stderr()).contains("schema", name);
  }
}
