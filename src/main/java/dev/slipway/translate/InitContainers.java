package dev.slipway.translate;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.InitContainer;
import dev.slipway.api.SlurmJobSpec;
import java.util.List;

/** A job's init containers, each as the spec of a job that runs nothing else. */
final class InitContainers {
  private static final ObjectMapper JSON = new ObjectMapper();

  private InitContainers() {}

  static List<SlurmJobSpec> of(SlurmJobSpec job) {
    return job.initContainers().stream().map(container -> spec(container, job)).toList();
  }

  /** What the records and the secrets of the one at this position are called. */
  static String name(int position) {
    return "init-" + position;
  }

  private static SlurmJobSpec spec(InitContainer container, SlurmJobSpec job) {
    ObjectNode fields = JSON.<ObjectNode>valueToTree(container).put("imageWorkingDir", true);
    fields.remove("name");
    fields.setAll(
        JSON.<ObjectNode>valueToTree(job)
            .retain("imagePullSecrets", "pod", "terminationGraceSeconds"));
    return JSON.convertValue(fields, SlurmJobSpec.class);
  }
}
