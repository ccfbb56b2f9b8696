package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Logins;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.login.Agent;
import dev.slipway.cli.login.Prompter;
import dev.slipway.cli.login.SigningRule;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Let this namespace use your own account on a cluster.",
      "Your key signs here, and you answer the site's prompts. With --key the operator makes a key."
    },
    footer = {
      "  kubectl slurm login alice",
      "  kubectl slurm login alice --key | ssh hpc 'cat >>.ssh/authorized_keys'"
    })
public final class LoginCommand implements Callable<Integer> {
  private static final int KEY_TRIES = 300;

  @Parameters(index = "0", paramLabel = "USER", description = "Your account at the site.")
  String user = "";

  @Option(names = "--key", description = "Print a line for authorized_keys; then run doctor.")
  boolean key;

  @Option(names = "--rotate", description = "With --key: replace the key at once.")
  boolean rotate;

  @Option(
      names = {"-i", "--identity"},
      paramLabel = "FILE",
      description = "Your private key. Default: your agent's.")
  @Nullable Path identity;

  @Option(
      names = "--jump-user",
      paramLabel = "USER",
      description = "Also sign for this account of a jump host.")
  List<String> jumpUsers = new ArrayList<>();

  @Mixin ClusterFlag cluster = new ClusterFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (key ? identity != null : rotate) {
      throw new PluginException(
          key ? "--identity is for a login without --key" : "--rotate needs --key");
    }
    Logins logins = Logins.of(Jobs.of(connection), cluster.name);
    declare(logins);
    return key ? printKey(logins) : converse(logins);
  }

  private void declare(Logins logins) throws IOException {
    ObjectNode login = logins.get();
    ObjectNode spec = login.withObjectProperty("spec");
    JsonNode before = spec.deepCopy();
    if (before.path("authentication").asText().equals("Key")
        && !(key && before.path("user").asText().equals(user))) {
      throw new PluginException(
          "this namespace has a key for %s, which that would forget: first run kubectl slurm logout"
              .formatted(before.path("user").asText()));
    }
    spec.put("user", user).put("authentication", key ? "Key" : "Interactive");
    if (rotate) {
      spec.put("rotation", spec.path("rotation").asInt() + 1);
    }
    if (!spec.equals(before)) {
      logins.save(login);
    }
  }

  private int printKey(Logins logins) throws IOException, InterruptedException {
    for (int tries = 0; tries < KEY_TRIES; tries++) {
      JsonNode login = logins.get();
      if (login.at("/status/observedGeneration").equals(login.at("/metadata/generation"))
          && login.path("status").has("publicKey")) {
        Console.print(login.at("/status/publicKey").asText() + "\n");
        Console.tell(
            "add that line to the authorized_keys of %s, and then run kubectl slurm doctor"
                .formatted(user));
        return 0;
      }
      Thread.sleep(200);
    }
    throw new PluginException(
        "the operator has made no key: see kubectl describe slurmlogin " + logins.cluster());
  }

  private int converse(Logins logins) throws IOException, InterruptedException {
    SigningRule rule =
        new SigningRule(
            Stream.concat(Stream.of(user), jumpUsers.stream()).collect(Collectors.toSet()));
    Prompter prompter = new Prompter();
    try (Agent agent = Agent.open(identity);
        Answer answer =
            logins.jobs().upgrade(Subresource.NO_JOB, Subresource.LOGIN, logins.query())) {
      FrameWriter operator = new FrameWriter(answer.socket().getOutputStream());
      operator.send(Frame.Kind.PING, "");
      for (Frame frame = Frame.read(answer.body());
          frame != null;
          frame = Frame.read(answer.body())) {
        switch (frame.kind()) {
          case AGENT -> {
            rule.check(frame.bytes());
            operator.as(Frame.Kind.AGENT).write(agent.ask(frame.bytes()));
          }
          case PROMPT, SECRET_PROMPT ->
              operator.send(
                  Frame.Kind.DATA, prompter.ask(frame.text(), frame.kind() == Frame.Kind.PROMPT));
          case NOTICE -> Console.tell(Prompter.plain(frame.text()));
          case FAILURE -> throw new PluginException(Prompter.plain(frame.text()));
          case EXIT -> {
            return 0;
          }
          default -> {}
        }
      }
    }
    throw new PluginException("the connection to the operator was lost: log in again");
  }
}
