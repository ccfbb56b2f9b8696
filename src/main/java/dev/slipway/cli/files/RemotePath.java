package dev.slipway.cli.files;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.slipway.cli.command.JobName;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.transfer.Glob;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A path on the cluster, written JOB:PATH or :PATH.
 *
 * @param job null for the account's own files
 * @param cluster which cluster's account, where there is no job to tell
 */
public record RemotePath(@Nullable String job, String path, @Nullable String cluster) {
  /** As with scp, a colon after a slash belongs to a local name, but for the slash of kind/NAME. */
  public static boolean isRemote(String text) {
    return text.matches("(?is)" + JobName.KIND + "?[^/:]*:.*");
  }

  public static RemotePath parse(String text, @Nullable String cluster) {
    String[] jobAndPath = text.split(":", 2);
    String path = jobAndPath.length < 2 ? "" : jobAndPath[1];
    if (jobAndPath[0].isEmpty()) {
      path = path.replaceFirst("^~(/+|$)", "");
    }
    return new RemotePath(
        jobAndPath[0].isEmpty() ? null : new JobName().convert(jobAndPath[0]),
        path.isEmpty() ? "." : path,
        cluster);
  }

  public Query query() {
    return new Query().with("path", path).with("cluster", cluster);
  }

  public Answer read(Jobs jobs, Query query) throws IOException {
    return job == null
        ? jobs.stream(Subresource.NO_JOB, Subresource.HOME, query)
        : jobs.stream(job, Subresource.FILES, query);
  }

  Answer write(Jobs jobs, Query query) throws IOException {
    return job == null
        ? jobs.upgrade(Subresource.NO_JOB, Subresource.HOMEUPLOAD, query)
        : jobs.upgrade(job, Subresource.UPLOAD, query);
  }

  public void remove(Jobs jobs, Query query) throws IOException {
    if (job == null) {
      jobs.ask(Subresource.NO_JOB, Subresource.HOMEREMOVE, query, null);
    } else {
      jobs.ask(job, Subresource.REMOVE, query, null);
    }
  }

  /** Whether a refusal leaves it open that the path is a glob. One that exists as typed is none. */
  public boolean mayBeGlob(PluginException refusal) {
    return refusal.httpStatus() == HTTP_NOT_FOUND && Glob.hasWildcard(path);
  }
}
