package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Hydra and PyTorch project, as a user who holds only slipway-user, at the default limits. */
class SecondWeekIT {
  @TempDir Path project;

  @Test
  void sheBuildsOnceSweepsComparesContinuesSyncsAndFindsTheRunByItsCommit() {
    try (Cluster cluster = Cluster.with("weekly", "limits: null")) {
      String user = Job.unique("researcher");
      Sandbox.kubectl(
              "create",
              "rolebinding",
              user,
              "-n",
              cluster.name(),
              "--clusterrole=slipway-user",
              "--user=" + user)
          .ok();
      cluster.shows("Connected");

      String week =
          """
          cp -r src/test/resources/hydra-project/. "$0"; cd "$0"
          slurm() { kubectl slurm --as="$USER_NAME" -n "$NAMESPACE" "$@"; }
          commit() { git add .; git -c user.name=a -c user.email=a@b commit -qm "$1"; }
          git init -q; printf '%s\\n' /sweep /data >.gitignore; commit first

          slurm run --name sweep --sweep rate=0.01,0.1,0.2,1.5 --sweep model.width=2,8 -- \\
            python train.py 'rate=$(rate)' 'model.width=$(model.width)' 2>&1 | grep -c 'environment is built'
          slurm wait sweep --fetch outputs >/dev/null
          ls sweep/*/outputs/*/*/metrics.json | wc -l
          slurm status sweep --metrics 'outputs/*/*/metrics.json' --sort-by loss | awk 'NR < 3 {print $1, $2, $3}'

          slurm run --name crash -- python train.py crash_at=7 >/dev/null || echo crashed
          sed -i '/assert step/d' train.py; commit fix; head=$(git rev-parse HEAD)
          slurm run --name fixed --continue crash -- python train.py crash_at=7 | sed "s/$head/HEAD/"

          mkdir data; touch data/{a,b}; slurm sync data ":$NAMESPACE-data" 2>&1
          echo more >data/b; slurm sync data ":$NAMESPACE-data" 2>&1
          slurm list | awk "/${head:0:8}/"' {print $1, $2}'
          """;
      Sandbox.Result result =
          Sandbox.run(
              "env",
              "USER_NAME=" + user,
              "NAMESPACE=" + cluster.name(),
              "bash",
              "-ec",
              week,
              project.toString());

      assertThat(result.ok().lines())
          .as(result.stderr())
          .containsExactly(
              "1",
              "8",
              "INDEX model.width rate",
              "2 2 0.2",
              "crashed",
              "trained from step 7 at HEAD",
              "Sent 2 files",
              "Sent 1 file",
              "fixed Succeeded");
    }
  }
}
