package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ways to log in to the API server. Each is tried with kubectl first, and then with the plugin. */
class PluginLoginsIT {
  /** A proxy that speaks TLS and wants a password, and a kubeconfig that goes through it. */
  private static final String PROXY =
      """
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=proxy -keyout key -out cert 2>/dev/null
      cat >tunnel <<'END'
      #!/bin/bash
      read -r _ target _
      while read -r line && [[ $line != $'\\r' ]]; do [[ $line == *"$(printf 'me:p@ss' | base64)"* ]] && known=yes; done
      [[ $known ]] || exec printf 'HTTP/1.1 407 Who\\r\\nContent-Length: 0\\r\\n\\r\\n'
      printf 'HTTP/1.1 200 OK\\r\\n\\r\\n'
      exec socat - "TCP:$target"
      END
      chmod +x tunnel
      socat OPENSSL-LISTEN:13128,bind=127.0.0.1,fork,reuseaddr,cert=cert,key=key,verify=0 EXEC:./tunnel >/dev/null 2>&1 &
      trap "kill $!" EXIT
      cluster=clusters.$(kubectl config view -o 'jsonpath={.clusters[0].name}')
      kubectl config set "$cluster.proxy-url" 'https://me:p%40ss@127.0.0.1:13128' >/dev/null
      until kubectl --insecure-skip-tls-verify get sj >/dev/null 2>&1; do sleep 0.2; done
      """;

  private static String job;

  @TempDir Path folder;

  @BeforeAll
  static void runJob() {
    Job finished = Job.run("logins", "command: [echo, hello]");
    finished.succeeds();
    job = finished.name();
  }

  private String withOwnKubeconfig(String script) {
    String copy =
        "cd \"$0\"; kubectl config view --raw --flatten >config; export KUBECONFIG=$PWD/config JOB=$1\n";
    return Sandbox.run("bash", "-ec", copy + script, folder.toString(), job).ok();
  }

  @Test
  void anHttpsProxyGetsItsPassword() {
    String script =
        """
        kubectl slurm --insecure-skip-tls-verify logs "$JOB"
        kubectl config set "$cluster.proxy-url" 'https://me:wrong@127.0.0.1:13128' >/dev/null
        ! kubectl slurm logs "$JOB" --insecure-skip-tls-verify 2>&1
        """;

    assertThat(withOwnKubeconfig(PROXY + script))
        .contains("hello", "the proxy 127.0.0.1 answered 407");
  }

  @Test
  void aCredentialPluginMayAskAtTheTerminal() {
    String script =
        """
        kubectl create serviceaccount "$JOB" >/dev/null
        kubectl create rolebinding "$JOB" --clusterrole=slipway-viewer "--serviceaccount=default:$JOB" >/dev/null
        kubectl create token "$JOB" >token
        cat >ask <<'END'
        #!/bin/bash
        [[ -t 0 && $KUBERNETES_EXEC_INFO == *'"interactive":true'* ]] || exit 1
        printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$(<token)"
        END
        kubectl config set-credentials asking --exec-command=bash "--exec-arg=$PWD/ask" --exec-api-version=client.authentication.k8s.io/v1 --exec-interactive-mode=Always >/dev/null
        SHELL=/bin/sh script -qec "kubectl --user=asking get sj $JOB && kubectl slurm --user=asking logs $JOB" /dev/null
        ! kubectl slurm --user=asking logs "$JOB" 2>&1 </dev/null
        """;

    assertThat(withOwnKubeconfig(script)).contains("hello", "needs a terminal");
  }

  @Test
  void aUidIsImpersonatedToo() {
    String script =
        """
        kubectl create clusterrole "$JOB-uid" --verb=impersonate --resource=users >/dev/null
        kubectl create clusterrolebinding "$JOB-uid" "--clusterrole=$JOB-uid" "--serviceaccount=default:$JOB-uid" >/dev/null
        kubectl create serviceaccount "$JOB-uid" >/dev/null
        kubectl config set-credentials other "--token=$(kubectl create token "$JOB-uid")" >/dev/null
        ! kubectl slurm wait "$JOB" --user=other --as=someone --as-uid=1234 2>&1
        """;

    assertThat(withOwnKubeconfig(script))
        .contains("uids.authentication.k8s.io \"1234\" is forbidden");
  }
}
