package dev.slipway.cli.kube;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** Fields that people bring from Pods and Jobs, of which the API server says only "unknown". */
final class ForeignFields {
  private static final String CONTAINER = "image, command, args and env, directly under spec";
  private static final String GPUS = "gpusPerNode or gpusPerTask";
  private static final String MEMORY = "memoryPerNode, memoryPerCpu or memoryPerGpu";
  private static final String STORAGE =
      "mounts for paths on the cluster, and files for ConfigMaps and Secrets";
  private static final Map<String, String> INSTEAD =
      Map.ofEntries(
          entry("resources", "cpusPerTask, memoryPerNode, and " + GPUS),
          entry("cpu", "cpusPerTask"),
          entry("cpus", "cpusPerTask"),
          entry("gpu", GPUS),
          entry("gpus", GPUS),
          entry("mem", MEMORY),
          entry("memory", MEMORY),
          entry("time", "timeLimit"),
          entry("template", CONTAINER),
          entry("containers", CONTAINER),
          entry("volumes", STORAGE),
          entry("volumeMounts", STORAGE),
          entry("nodeSelector", "partition or constraint"),
          entry("replicas", "nodes and tasksPerNode"),
          entry("completions", "array.indices"),
          entry("parallelism", "array.maxRunning"),
          entry("backoffLimit", "restart.limit"),
          entry("restartPolicy", "restart.when"),
          entry("activeDeadlineSeconds", "timeLimit"),
          entry("terminationGracePeriodSeconds", "terminationGraceSeconds"));

  private ForeignFields() {}

  /** Throws, with the fields to use, if the job has any. */
  static void refuse(JsonNode job) {
    List<String> advice =
        job.path("spec")
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(INSTEAD::containsKey)
            .map(name -> "unknown field \"spec." + name + "\": use " + INSTEAD.get(name))
            .toList();
    if (!advice.isEmpty()) {
      throw new PluginException(String.join("; ", advice));
    }
  }
}
