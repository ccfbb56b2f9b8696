package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.run.LogNames;
import java.io.File;
import org.jspecify.annotations.Nullable;

/**
 * Where a task's output goes.
 *
 * @param scratch the directory that it passes through, or nothing
 */
record TaskOutput(File directory, String scratch) {
  /** Null where the task keeps the streams that it was given. */
  static @Nullable TaskOutput of(TaskRequest request) {
    File directory = request.options().file("--logs");
    String named = request.launch().outputDirectory();
    if (directory == null && (named != null || request.launch().scratch())) {
      File parent = request.options().resolve(named == null ? "." : named);
      directory = new File(parent, LogNames.ofAttempt(null, request.task().run().attempt()));
      if (!directory.mkdirs() && !directory.isDirectory()) {
        throw InitFailure.of(
            "output.directory", parent.getPath(), "cannot make " + directory.getName() + " there");
      }
    }
    return directory == null
        ? null
        : new TaskOutput(directory, request.launch().scratch() ? scratch(request) : "");
  }

  private static String scratch(TaskRequest request) {
    Environment env = request.env();
    String path =
        env.has("SLURM_TMPDIR")
            ? env.text("SLURM_TMPDIR")
            : env.has("TMPDIR") ? env.text("TMPDIR") : "/tmp";
    File directory = request.options().resolve(path);
    if (directory.isDirectory() && directory.canWrite()) {
      return directory.getPath();
    }
    request
        .warnings()
        .add("scratch directory " + path + " is not writable, so output goes straight to its file");
    return "";
  }

  /** Sends the party's output to the named file, and returns the line that records that. */
  String redirect(Launcher launcher, Launcher.Party party, String name) {
    launcher.output(party, new File(directory, name), scratch);
    return Reports.line("log", name);
  }
}
