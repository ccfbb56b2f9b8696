package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** A Pod's volumes, as the files, scratch and mounts of a SlurmJob. */
final class PodVolumes {
  private static final List<String> KINDS = List.of("configMap", "secret", "emptyDir", "hostPath");
  private static final int EXECUTABLE_BITS = 0111;

  private PodVolumes() {}

  static void add(Section pod, Section container, ObjectNode spec) {
    List<Section> allMounts = container.sections("volumeMounts");
    for (Section volume : pod.sections("volumes")) {
      volume.refuse(
          "persistentVolumeClaim",
          "Slurm's nodes cannot mount a claim; use a hostPath on the cluster's own storage");
      String name = volume.text("name");
      List<Section> mounts =
          allMounts.stream().filter(mount -> mount.text("name").equals(name)).toList();
      if (mounts.isEmpty()) {
        KINDS.forEach(volume::ignore);
      }
      for (Section mount : mounts) {
        mount.ignore("readOnly", "recursiveReadOnly", "mountPropagation");
        if (volume.has("configMap")) {
          addFiles(volume.section("configMap"), "configMap", "name", mount, spec);
        } else if (volume.has("secret")) {
          addFiles(volume.section("secret"), "secret", "secretName", mount, spec);
        } else if (volume.has("hostPath")) {
          addMount(volume.section("hostPath"), mount, spec);
        } else if (volume.take("emptyDir").isObject()) {
          addScratch(volume.section("emptyDir"), mount, mounts, spec);
        } else {
          volume.refuseTheRest();
        }
      }
    }
  }

  private static void addFiles(
      Section source, String kind, String nameField, Section mount, ObjectNode spec) {
    ObjectNode files = spec.withArray("files").addObject().put(kind, source.text(nameField));
    files.put("mountPath", mountPath(mount));
    mount.copy(files, "subPath");
    source.copy(files, "optional");
    int modes = source.take("defaultMode").asInt();
    for (Section item : source.sections("items")) {
      item.copy(files.withArray("items").addObject(), "key", "path");
      modes |= item.take("mode").asInt();
    }
    if ((modes & EXECUTABLE_BITS) != 0) {
      files.put("executable", true);
    }
  }

  private static void addMount(Section source, Section mount, ObjectNode spec) {
    String type = source.text("type");
    if (type.equals("FileOrCreate")) {
      throw source.unsupported(
          "type", "only a directory can be made; make the file first, and use File");
    }
    ObjectNode added = spec.withArray("mounts").addObject();
    added.put(
        "path", source.text("path") + (mount.has("subPath") ? "/" + mount.text("subPath") : ""));
    added.put("mountPath", mountPath(mount));
    mount.copy(added, "readOnly");
    // As the kubelet makes a subPath that is missing.
    if (type.equals("DirectoryOrCreate") || mount.has("subPath")) {
      added.put("create", true);
    }
  }

  /** Each mount gets a directory of its own, which is the same as long as no two overlap. */
  private static void addScratch(
      Section source, Section mount, List<Section> mounts, ObjectNode spec) {
    if (mounts.stream().filter(other -> subPath(mount).startsWith(subPath(other))).count() > 1) {
      throw mount.unsupported("name", "an emptyDir cannot show the same files at two paths");
    }
    source.ignore("sizeLimit");
    source.ignoreIf("medium", "Memory");
    ObjectNode scratch = spec.withArray("scratch").addObject().put("mountPath", mountPath(mount));
    if (source.has("medium")) {
      scratch.put("memory", true);
    }
  }

  private static String subPath(Section mount) {
    return mount.has("subPath") ? mount.text("subPath") + "/" : "";
  }

  /** A Pod takes a relative one from the root. */
  private static String mountPath(Section mount) {
    return mount.text("mountPath").replaceFirst("^/?", "/");
  }
}
