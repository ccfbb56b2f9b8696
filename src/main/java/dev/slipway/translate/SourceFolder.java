package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.JobSource;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.remote.SourceOrigin;
import dev.slipway.run.JobDirectory;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code spec.source} means for a run: what to fetch, and where the job then works. */
public final class SourceFolder {
  static final String VARIABLE = "SLIPWAY_SOURCE";

  private static final Pattern OWN_VARIABLE =
      Pattern.compile("\\$(" + VARIABLE + "\\b|\\{" + VARIABLE + "})");
  private static final Pattern URL =
      Pattern.compile(
          "[/~$].*|(https|ssh)://(\\w[^/@:]*@)?[\\w\\[][^/@]*/.*|(\\w[\\w.-]*@)?\\w[\\w.-]*:(?!//|:).+");

  private SourceFolder() {}

  /**
   * The job's workingDir, put under the source where the job has one. Null for the job's own
   * directory.
   */
  public static @Nullable String workingDir(SlurmJobSpec spec, JobDirectory directory) {
    if (spec.worksInImage()) {
      return null;
    }
    String given = spec.workingDir();
    if (spec.source() == null) {
      return given;
    }
    if (given == null) {
      return directory.source();
    }
    return !isRelative(given)
        ? OWN_VARIABLE.matcher(given).replaceAll(Matcher.quoteReplacement(directory.source()))
        : directory.source() + "/" + given;
  }

  /** Whether the job's working directory is in its copy of a source. */
  static boolean worksInIt(SlurmJobSpec spec) {
    String given = requireNonNullElse(spec.workingDir(), ".");
    return spec.source() != null
        && !spec.worksInImage()
        && (isRelative(given) || OWN_VARIABLE.matcher(given).lookingAt());
  }

  /**
   * The working directory as the node is to expand it, where only the node knows the folder: an
   * element's own, or that of the job that is continued. Otherwise null.
   */
  static @Nullable String onNode(SlurmJobSpec spec) {
    if (spec.worksInImage() || !(spec.runsPerElement() || spec.continueFrom() != null)) {
      return null;
    }
    String folder = spec.source() == null ? "${SLURM_ARRAY_TASK_ID}" : "${" + VARIABLE + "}";
    String given = spec.workingDir();
    return given == null ? folder : isRelative(given) ? folder + "/" + given : given;
  }

  /**
   * What follows an element's own folder in its working directory, or null if that is elsewhere.
   */
  static @Nullable String inElementFolder(SlurmJobSpec spec) {
    String given = spec.workingDir();
    if (spec.worksInImage() || (given != null && !isRelative(given))) {
      return null;
    }
    return given == null ? "" : "/" + given;
  }

  private static boolean isRelative(String path) {
    return !path.matches("(?s)[/~$].*");
  }

  /** Throws {@link InvalidJob} or {@link MissingInput}. */
  public static RemoteOperation.Unpack operation(JobSource source, Sources sources) {
    JobSource.Git git = source.git();
    if (git == null) {
      return new RemoteOperation.Unpack(
          new SourceOrigin.Snapshot(requireNonNull(source.snapshot())));
    }
    check(source);
    String name = git.secretName();
    Map<String, byte[]> secret = name == null ? Map.of() : sources.secret(name);
    if (secret == null) {
      throw new MissingInput("Secret \"" + name + "\"");
    }
    String user = text(secret, "username");
    String password = text(secret, "password");
    String key = text(secret, "ssh-privatekey");
    String knownHosts = text(secret, "known_hosts");
    boolean hasPassword =
        !user.isEmpty() && !password.isEmpty() && (user + password).lines().count() == 1;
    if (name != null && !hasPassword && (key.isEmpty() || knownHosts.isEmpty())) {
      throw new InvalidJob(
          "spec.source.git.secretName: the Secret \"%s\" needs username and password, each of one line, or ssh-privatekey and known_hosts"
              .formatted(name));
    }
    String credential = hasPassword ? "username=" + user + "\npassword=" + password + "\n" : "";
    return new RemoteOperation.Unpack(
        new SourceOrigin.Commit(
            git.url(), requireNonNullElse(git.revision(), "HEAD"), credential, key, knownHosts));
  }

  /** Git runs a program for some URLs, and takes a leading dash for an option. */
  static void check(JobSource source) {
    JobSource.Git git = source.git();
    if (git == null) {
      return;
    }
    if (!URL.matcher(git.url()).matches() || git.url().indexOf('\0') >= 0) {
      throw new InvalidJob(
          "spec.source.git.url: write https://HOST/PATH, ssh://HOST/PATH, USER@HOST:PATH or a path on the cluster, and keep a password in secretName");
    }
    String revision = git.revision();
    if (revision != null && !revision.matches("(?![-+])[^\\s\\p{Cntrl}:*?\\[\\\\~^]+")) {
      throw new InvalidJob(
          "spec.source.git.revision: \"" + revision + "\" is not a branch, tag or commit");
    }
  }

  private static String text(Map<String, byte[]> secret, String key) {
    String text = new String(secret.getOrDefault(key, new byte[0]), UTF_8).strip();
    if (text.indexOf('\0') >= 0) {
      throw new InvalidJob("spec.source.git.secretName: the key " + key + " holds a NUL byte");
    }
    return text;
  }
}
