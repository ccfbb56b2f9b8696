package dev.slipway.init.ranks;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.slurm.HostList;
import java.util.List;

/** A Pod of a Kubernetes Indexed Job: one task on each, named JOB-INDEX. */
final class IndexedJob {
  private IndexedJob() {}

  static Task task(Environment env, String hostName) {
    String sizeVariable = env.has("JOB_COMPLETIONS") ? "JOB_COMPLETIONS" : "WORLD_SIZE";
    if (!env.has(sizeVariable)) {
      throw InitFailure.of(
          "JOB_COMPLETION_INDEX",
          env.text("JOB_COMPLETION_INDEX"),
          "Kubernetes does not tell a Pod the Job's size; set WORLD_SIZE to its completions");
    }
    int size = env.number(sizeVariable, 1, HostList.LIMIT);
    int index = env.number("JOB_COMPLETION_INDEX", 0, size - 1);
    String pod = env.has("HOSTNAME") ? env.text("HOSTNAME") : hostName;
    String job = pod.endsWith("-" + index) ? pod.substring(0, pod.lastIndexOf('-')) : "";
    List<String> hosts =
        job.isEmpty() ? List.of() : HostList.parse(job + "-[0-" + (size - 1) + "]");
    return new Task(
        index,
        0,
        index,
        pod,
        Layout.even(size, 1, hosts),
        Run.named(Run.Source.INDEXED_JOB, job + " " + size, false, env));
  }
}
