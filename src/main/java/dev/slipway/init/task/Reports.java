package dev.slipway.init.task;

import dev.slipway.init.binding.TaskBinding;
import dev.slipway.init.input.Options;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.init.topology.CpuList;
import dev.slipway.launch.Launch;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;

/** What a task says about itself: to its user, and under --report to the operator. */
final class Reports {
  private Reports() {}

  static String identity(Task task) {
    return line("rank", task.rank()) + line("node", task.nodeName());
  }

  static String line(String key, Object value) {
    return key + "=" + value.toString().replace('\n', ' ') + "\n";
  }

  /** The lines of {@code rank-N}, but for the pid, which only the launcher will know. */
  static String rank(TaskRequest request, TaskBinding binding, Map<String, String> variables) {
    StringBuilder lines = new StringBuilder(line("node", request.task().nodeName()));
    lines.append(line("tasks", request.task().worldSize()));
    Launch.Role role = request.role();
    lines.append(role == null ? "" : line("role", role.name()));
    lines.append(line("cpus", CpuList.format(binding.cpus())));
    lines.append(line("gpus", String.join(",", binding.gpus())));
    lines.append(line("gpuUuids", String.join(",", binding.gpuUuids())));
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      lines.append(line("env." + variable.getKey(), variable.getValue()));
    }
    TaskBinding.Visitor visitor = binding.visitor();
    if (visitor != null) {
      lines.append(line("visitorGpus", visitor.gpus()));
      for (Map.Entry<String, String> mask : visitor.masks().entrySet()) {
        lines.append(line("env." + mask.getKey(), mask.getValue()));
      }
    }
    return lines.toString();
  }

  static String placement(TaskRequest request, TaskBinding binding, Endpoint coordinator) {
    Task task = request.task();
    Launch.Role role = request.role();
    return ("rank " + task.rank() + " of " + task.worldSize())
        + (role == null ? "" : " (" + role.name() + ")")
        + (" on "
            + task.nodeName()
            + ", local rank "
            + task.localRank()
            + " of "
            + task.localSize())
        + (", cpus " + CpuList.format(binding.cpus()))
        + (", gpus " + (binding.gpus().isEmpty() ? "none" : String.join(",", binding.gpus())))
        + (", coordinator " + coordinator);
  }

  static void coordinator(Options options, Endpoint coordinator) {
    File report = options.file("--report");
    if (report != null) {
      SmallFile.publish(new File(report, "coordinator"), coordinator + "\n");
    }
    File notify = options.file("--notify");
    if (notify != null) {
      notify(notify);
    }
  }

  /** The job of {@code kubectl slurm shell} lasts while a process that is named so lives. */
  static void visitor(Options options, String node, int process) {
    File report = options.file("--report");
    if (report != null) {
      notify(new File(report, "visitor." + node + "." + process));
    }
  }

  static void notify(File spool) {
    try {
      new FileOutputStream(spool, true).close();
    } catch (IOException expected) {
      // It only makes status prompt: the operator's next poll finds the news anyway.
    }
  }
}
