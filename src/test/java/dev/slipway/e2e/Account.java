package dev.slipway.e2e;

/** A Unix account of the sandbox, with a Secret of the same name that holds its key. */
record Account(String name) {
  static final String STAND_INS = "/run/site/inside/stand-ins";

  /** A line of shell that puts the stand-ins for Pyxis and podman-hpc first. */
  static final String USE_STAND_INS =
      "export PATH=%s/pyxis:%1$s/podman-hpc:$PATH".formatted(STAND_INS);

  /** A new one, which no other test shares, with this login profile. */
  static Account with(String stem, String profile) {
    String name = Job.unique(stem);
    Sandbox.loginAs("root", "/run/site/inside/add-account", name).ok();
    Sandbox.loginWithInput(name, profile + "\n", "tee", ".bash_profile").ok();
    return of(name);
  }

  static Account of(String name) {
    Account account = new Account(name);
    account.keep("--from-file=ssh-privatekey=" + account.key());
    return account;
  }

  /** Where root finds the private key. */
  String key() {
    return "/run/site/ssh/" + name;
  }

  /** Writes the Secret anew, from these options of kubectl. */
  void keep(String sources) {
    asRoot(
        "kubectl create secret generic %s -n slipway-system %s --dry-run=client -o yaml | kubectl apply -f -"
            .formatted(name, sources));
  }

  /** A SlurmCluster that submits as this account, with these further fields. */
  Cluster cluster(String fields) {
    return Cluster.with(
        "site",
        "access: [{namespaces: [NAMESPACE], user: %s, secretName: %1$s}]\nstateDir: $SCRATCH/NAMESPACE\n%s"
            .formatted(name, fields));
  }

  String shell(String script) {
    return Sandbox.loginAs(name, "bash", "-c", script).ok();
  }

  /** All that a job has printed, less the init's own lines. */
  String output(Job job) {
    String logs = job.reaches(status -> status.directory() != null).directory() + "/logs";
    return Sandbox.loginAs(name, "bash", "-c", "cat \"$0\"/attempt-*/rank-*", logs)
        .stdout()
        .replaceAll("(?m)^slipway-init: .*\n", "");
  }

  /** Waits until the job has printed a text. */
  void sees(Job job, String text) {
    Job.until(job.name() + " prints " + text, () -> output(job), output -> output.contains(text));
  }

  static String asRoot(String script) {
    return Sandbox.loginAs("root", "bash", "-c", script).ok();
  }
}
