package dev.slipway.remote;

/** Where a run's source comes from. */
public sealed interface SourceOrigin {

  /** The account's store. */
  record Snapshot(String digest) implements SourceOrigin {}

  /**
   * A git repository. Each of the last three is empty if there is none.
   *
   * @param credential what a credential helper of git's would print
   */
  record Commit(
      String url, String revision, String credential, String privateKey, String knownHosts)
      implements SourceOrigin {
    @Override
    public String toString() {
      return url + " at " + revision;
    }
  }
}
