package dev.slipway.cli.command;

import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Logins;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description =
        "End this namespace's session on a cluster, or forget its key. Running jobs go on.",
    footer = "  kubectl slurm logout")
public final class LogoutCommand implements Callable<Integer> {
  @Mixin ClusterFlag cluster = new ClusterFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Logins logins = Logins.of(Jobs.of(connection), cluster.name);
    if (logins.get().at("/spec/authentication").asText().equals("Key")) {
      logins.delete();
      Console.tell("the key is forgotten; take its line out of the account's authorized_keys");
    }
    Console.tell(
        logins
            .jobs()
            .ask(Subresource.NO_JOB, Subresource.LOGOUT, logins.query(), null)
            .path("message")
            .asText());
    return 0;
  }
}
