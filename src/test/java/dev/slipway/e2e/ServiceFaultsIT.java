package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The long run has {@code -Dsoak.renewals=50}. */
@Disruptive
@Execution(ExecutionMode.SAME_THREAD)
class ServiceFaultsIT {
  private static final String PROBED =
      "public: true, replicas: 2, readinessProbe: {httpGet: {path: /health}}";

  private static String version(String name, String timeLimit) {
    return "timeLimit: %s, env: [{name: VERSION, value: %s}]".formatted(timeLimit, name);
  }

  @Test
  void updatesRenewalsAndRestartsFailNoRequest() throws IOException {
    int renewals = Integer.getInteger("soak.renewals", 1);
    try (Served served = Served.run("steady", PROBED, version("one", "30m"))) {
      served.settles(2);
      try (Plugin.Running load = served.underLoad()) {
        served.apply(PROBED, version("two", "30m"));
        served.reaches(status -> status.replicas() == 3);
        Sandbox.kill("operator");
        Sandbox.start("operator");
        load.expect("answer from two");
        served.reaches(
            status -> {
              assertThat(status.replicas()).isLessThanOrEqualTo(3);
              return status.replicas() == 2 && status.updatedReplicas() == 2;
            });

        // Only now is the limit short, since renewals would add to the replicas counted above.
        served.apply(PROBED, version("brief", "2m"));
        load.expect("answer from brief");
        served.reaches(status -> status.updatedReplicas() > 0);
        served.apply(PROBED, version("broken", "2m"));
        served.shows("RollingOut", "GET /health is answered with 503");
        Sandbox.start("gateway2");
        Job.until("both gateways serve", served::endpoints, found -> found.size() == 2);
        Sandbox.stop("gateway");
        Sandbox.start("gateway");
        Job.until("both gateways serve", served::endpoints, found -> found.size() == 2);
        Sandbox.stop("gateway2");
        for (int i = 1; i <= renewals; i++) {
          int jobs = 2 + i;
          Job.until(
              "renewal " + i,
              load::output,
              text -> text.split("answer from brief", -1).length > jobs);
        }

        assertThat(Served.finish(load)).contains("'failed': 0}").doesNotContain("broken");
      }
    } finally {
      Sandbox.stop("gateway2");
      Sandbox.start("gateway");
      Sandbox.start("operator");
    }
  }

  @Test
  void aLostConnectionCostsOnlyTheRequestsInFlightAndAFloodDelaysNoOther() throws IOException {
    try (Served served = Served.run("calm", "public: true", "");
        Served empty = Served.run("flooded", "public: true, replicas: 0", "")) {
      served.settles(1);
      try (Plugin.Running flood = flood(empty, "/", 1100);
          Plugin.Running slow = flood(served, "/endless", 20)) {
        flood.expect("{'429': 100, 'held': 1000}");
        slow.expect("{'200': 20}");
        assertThat(served.get("/")).endsWith(" 200");
      }
      try (Plugin.Running load = served.underLoad()) {
        Sandbox.kill("sshd");
        load.expect("FAILURE");
        Sandbox.start("sshd");
        assertThat(served.get("/")).endsWith(" 200");

        assertThat(Served.finish(load)).containsPattern("'failed': [1-4]}");
      }
    } finally {
      Sandbox.start("sshd");
    }
  }

  @Test
  void aLoginThatAGatewayWasRefusedIsTriedAgainOnlyAfterDoctorAndNotByItsSuccessor() {
    Account account = Account.with("revoked", "");
    try (Cluster cluster = account.cluster("");
        Served served = new Served(cluster.name(), "patient");
        Served later = new Served(cluster.name(), "later")) {
      cluster.shows("Connected");
      account.shell("mv .ssh/authorized_keys keys");
      served.apply("public: true, replicas: 2", "");
      served.shows("NoReplicaReady", "run `kubectl slurm doctor`");
      Sandbox.kill("gateway");
      Sandbox.start("gateway");
      later.apply("public: true", "").shows("NoReplicaReady", "run `kubectl slurm doctor`");
      assertThat(Sandbox.logs("sshd").split("authenticating user " + account.name(), -1))
          .hasSize(2);

      account.shell("mv keys .ssh/authorized_keys");
      Plugin.slurm("doctor", "-n", cluster.name()).ok();

      served.settles(2);
      assertThat(served.get("/")).endsWith(" 200");
    } finally {
      Sandbox.start("gateway");
    }
  }

  private static Plugin.Running flood(Served served, String path, int count) {
    String[] address = served.address().split(":", -1);
    return Served.python("flood.py", address[0], address[1], path, "" + count);
  }
}
