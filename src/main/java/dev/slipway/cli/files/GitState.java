package dev.slipway.cli.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The commit and branch that a folder is on, and whether it differs from them. */
public final class GitState {
  public static final String COMMIT = SlurmJob.GIT_COMMIT;
  public static final String BRANCH = "slipway.dev/git-branch";
  public static final String DIRTY = "slipway.dev/git-dirty";

  private final CompletableFuture<List<String>> status;

  /** Git is asked in the background, since it looks at every file. */
  public GitState(Path folder) throws IOException {
    Path real = folder.toRealPath();
    status =
        Repository.rootOf(real) == null
            ? CompletableFuture.completedFuture(List.of())
            : CompletableFuture.supplyAsync(new Repository(real, warning -> {})::status);
  }

  /** Adds nothing outside a clone, or before its first commit. */
  public void annotate(ObjectNode job) {
    List<String> lines = status.join();
    String commit = header(lines, "oid");
    if (!commit.matches("[0-9a-f]+")) {
      return;
    }
    ObjectNode annotations = job.withObjectProperty("metadata").withObjectProperty("annotations");
    annotations.put(COMMIT, commit);
    annotations.put(DIRTY, String.valueOf(lines.stream().anyMatch(line -> !line.startsWith("#"))));
    String branch = header(lines, "head");
    if (!branch.equals("(detached)")) {
      annotations.put(BRANCH, branch);
    }
  }

  private static String header(List<String> lines, String name) {
    String start = "# branch." + name + " ";
    return lines.stream()
        .filter(line -> line.startsWith(start))
        .map(line -> line.substring(start.length()))
        .findFirst()
        .orElse("");
  }
}
