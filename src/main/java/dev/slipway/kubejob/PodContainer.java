package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The containers of one Pod, each as a SlurmJob's fields. Their resources go to the job's spec. */
record PodContainer(BatchJob job, JobSite site, List<Section> volumes, ObjectNode spec) {

  void translate(Section container, ObjectNode target) {
    container.ignore("name", "imagePullPolicy", "ports", "resizePolicy");
    container.ignore(
        "terminationMessagePath", "terminationMessagePolicy", "stdin", "stdinOnce", "tty");
    container.ignoreAloud("livenessProbe", "readinessProbe", "startupProbe");
    container.refuseIfGiven("restartPolicy", "a sidecar cannot run beside the job's container");
    ignoreSecurity(container.section("securityContext"));
    container.copy(target, "image", "command", "args", "workingDir", "envFrom");
    PodResources resources = new PodResources(container.section("resources"));
    resources.raise(spec, site);
    PodFields fields = new PodFields(job, resources);
    PodVariables variables = new PodVariables(fields, target);
    variables.add(container);
    new PodVolumes(fields, variables, site, target).add(volumes, container);
  }

  /** A job has its account's rights, whatever it asks for. So only a wish for more is refused. */
  static void ignoreSecurity(Section context) {
    context.ignore("runAsUser", "runAsGroup", "runAsNonRoot", "fsGroup", "fsGroupChangePolicy");
    context.ignore("supplementalGroups", "supplementalGroupsPolicy");
    context.ignore("allowPrivilegeEscalation", "readOnlyRootFilesystem");
    context.ignore("seccompProfile", "appArmorProfile", "seLinuxOptions", "seLinuxChangePolicy");
    Section capabilities = context.section("capabilities");
    capabilities.ignore("drop");
    if (!capabilities
        .take("add")
        .valueStream()
        .allMatch(added -> added.asText().equals("IPC_LOCK"))) {
      capabilities.refuse("add", "a job has no rights beyond its account's");
    }
  }
}
