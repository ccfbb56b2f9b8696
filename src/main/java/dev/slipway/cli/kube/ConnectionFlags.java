package dev.slipway.cli.kube;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags with which kubectl chooses a server, an identity and a namespace. */
public final class ConnectionFlags {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The job's namespace.")
  @Nullable String namespace;

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
  @Nullable String context;

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig to use.")
  @Nullable String kubeconfig;

  @Option(names = "--user", hidden = true)
  @Nullable String user;

  @Option(names = "--server", hidden = true)
  @Nullable String server;

  @Option(names = "--token", hidden = true)
  @Nullable String token;

  @Option(names = "--as", hidden = true)
  @Nullable String impersonatedUser;

  @Option(names = "--as-group", hidden = true)
  List<String> impersonatedGroups = new ArrayList<>();

  @Option(names = "--as-uid", hidden = true)
  @Nullable String impersonatedUid;

  @Option(names = "--username", hidden = true)
  @Nullable String username;

  @Option(names = "--password", hidden = true)
  @Nullable String password;

  @Option(names = "--certificate-authority", hidden = true)
  @Nullable String certificateAuthority;

  @Option(names = "--client-certificate", hidden = true)
  @Nullable String clientCertificate;

  @Option(names = "--client-key", hidden = true)
  @Nullable String clientKey;

  @Option(names = "--tls-server-name", hidden = true)
  @Nullable String tlsServerName;

  @Option(names = "--insecure-skip-tls-verify", hidden = true)
  @Nullable Boolean insecure;

  @Option(names = "--request-timeout", hidden = true, converter = GoDuration.class)
  @Nullable Duration requestTimeout;

  /** The namespace, if the command line names one. */
  public @Nullable String namespace() {
    return namespace;
  }

  public ApiServer connect() throws IOException {
    return new ApiServer(Kubeconfig.load(this, System.getenv()), requestTimeout);
  }
}
