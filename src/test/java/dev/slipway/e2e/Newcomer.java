package dev.slipway.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/**
 * A person with an account at the site, and only the role slipway-user in a namespace of her own.
 *
 * @param files her laptop's
 */
record Newcomer(String namespace, String account, Path files) {
  /** A cluster of its own keeps a test's refused tries from limiting another's. */
  static Cluster site(String access, String fields) {
    return Cluster.with(
        "own",
        "access: [{namespaceSelector: {matchLabels: {team: NAMESPACE}}, selfService: true, %s}]\n%s"
            .formatted(access, fields));
  }

  static Newcomer at(Cluster site, String stem, Path files) throws IOException {
    String account = Job.unique(stem);
    String key =
        Account.asRoot(
            "/run/site/inside/add-account %1$s && cat /run/site/ssh/%1$s".formatted(account));
    Files.writeString(files.resolve("key"), key + "\n");
    Files.setPosixFilePermissions(
        files.resolve("key"), PosixFilePermissions.fromString("rw-------"));
    return new Newcomer(site.name(), account, files).admitted();
  }

  /** Another namespace of the same site, which knows the account's name. */
  Newcomer neighbour(String name, Cluster site) {
    Sandbox.apply(
            "apiVersion: v1\nkind: Namespace\nmetadata: {name: %s, labels: {team: %s}}"
                .formatted(name, site.name()))
        .ok();
    return new Newcomer(name, account, files).admitted();
  }

  String identity() {
    return "--identity=" + files.resolve("key");
  }

  String code() {
    return Account.asRoot("oathtool --totp --base32 $(cat /run/site/ssh/" + account + ".totp)");
  }

  Sandbox.Result slurm(String... arguments) {
    return typing("", arguments);
  }

  Sandbox.Result typing(String input, String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    words.addAll(1, List.of("-n", namespace, "--as=" + namespace));
    return Plugin.slurmWithInput(input, words.toArray(String[]::new));
  }

  void logIn() {
    typing(code() + "\n", "login", account, identity()).ok();
  }

  Job run(String stem, String spec) {
    return Job.named(stem).in(namespace).create(spec);
  }

  String shell(String script) {
    return new Account(account).shell(script);
  }

  void loginShows(String reason) {
    Job.until(
        "the login is " + reason,
        () ->
            Sandbox.kubectl("get", "slurmlogins", "-n", namespace, "-o", "jsonpath={..reason}")
                .ok(),
        reason::equals);
  }

  private Newcomer admitted() {
    Sandbox.kubectl(
            "create",
            "rolebinding",
            "user",
            "-n",
            namespace,
            "--clusterrole=slipway-user",
            "--user=" + namespace)
        .ok();
    return this;
  }
}
