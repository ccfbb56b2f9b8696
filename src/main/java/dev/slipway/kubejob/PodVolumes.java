package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.VolumeMapping;
import dev.slipway.translate.References;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One container's volumes, as the files, scratch and mounts of a SlurmJob. */
record PodVolumes(PodFields fields, PodVariables variables, JobSite site, ObjectNode target) {
  private static final int EXECUTABLE_BITS = 0111;

  /** Each volume is settled here, since one that nothing mounts makes no difference. */
  void add(List<Section> volumes, Section container) {
    volumes.forEach(volume -> volume.names().forEach(volume::ignore));
    for (Section mount : container.sections("volumeMounts")) {
      mount.ignore("readOnly", "recursiveReadOnly", "mountPropagation");
      String name = mount.text("name");
      volumes.stream()
          .filter(volume -> volume.text("name").equals(name))
          .findFirst()
          .ifPresentOrElse(
              volume -> add(volume, mount), () -> mount.refuse("name", "there is no such volume"));
    }
  }

  private void add(Section volume, Section mount) {
    String kind =
        volume.names().stream().filter(name -> !name.equals("name")).findFirst().orElse("emptyDir");
    String claim = volume.take("persistentVolumeClaim").path("claimName").textValue();
    ObjectNode place = JsonNodeFactory.instance.objectNode();
    // A Pod takes a relative one from the root.
    place.put("mountPath", mount.text("mountPath").replaceFirst("^/?", "/"));
    String subPath = subPath(mount);
    if (!subPath.isEmpty()) {
      place.put("subPath", subPath);
    }
    switch (kind) {
      case "configMap", "secret", "downwardAPI" -> addFiles(kind, volume.section(kind), 0, place);
      case "projected" -> addProjected(volume.section(kind), place);
      case "emptyDir" -> addScratch(volume, volume.section(kind), place);
      case "ephemeral" -> target.withArray("scratch").add(place.put("name", volume.text("name")));
      case "hostPath" -> addHostPath(volume.section(kind), mount, place);
      default -> addMapped(volume, kind, claim, mount, place);
    }
  }

  private String subPath(Section mount) {
    String path = mount.text("subPath") + variables.expand(mount.text("subPathExpr"));
    if (mount.has("subPathExpr") && !isKnownToTheJob(path)) {
      mount.refuse(
          "subPathExpr", "it may name only values that the manifest gives, and an array's index");
    }
    return path;
  }

  /** An array's index is known before the container starts, unlike a task's place. */
  private static boolean isKnownToTheJob(String text) {
    return References.in(text).allMatch("SLURM_ARRAY_TASK_ID"::equals);
  }

  private void addProjected(Section projected, ObjectNode place) {
    int mode = projected.take("defaultMode").asInt();
    List<Section> sources = projected.sections("sources");
    for (Section source : sources) {
      source.ignoreAloud("serviceAccountToken", "clusterTrustBundle");
      Stream.of("configMap", "secret", "downwardAPI")
          .filter(source::has)
          .forEach(kind -> addFiles(kind, source.section(kind), mode, place));
    }
  }

  private void addFiles(String kind, Section source, int outerMode, ObjectNode place) {
    ObjectNode files = target.withArray("files").addObject();
    if (!kind.equals("downwardAPI")) {
      files.put(kind, source.text("name") + source.text("secretName"));
    } else {
      files.putObject("text");
    }
    files.setAll(place);
    source.copy(files, "optional");
    int modes = outerMode | source.take("defaultMode").asInt();
    for (Section item : source.sections("items")) {
      if (files.has("text")) {
        files.withObjectProperty("text").put(item.text("path"), text(item));
      } else {
        item.copy(files.withArray("items").addObject(), "key", "path");
      }
      modes |= item.take("mode").asInt();
    }
    if ((modes & EXECUTABLE_BITS) != 0) {
      files.put("executable", true);
    }
  }

  private String text(Section item) {
    String value = fields.valueOf(item);
    if (!isKnownToTheJob(value)) {
      item.refuse("fieldRef", "a gang's index cannot be in a file; read it from a variable");
    }
    return value.replace("$$", "$");
  }

  private void addScratch(Section volume, Section source, ObjectNode place) {
    source.ignore("sizeLimit");
    source.ignoreIf("medium", "Memory");
    target.withArray("scratch").add(place.put("name", volume.text("name")));
    if (source.has("medium")) {
      place.put("memory", true);
    }
  }

  private void addHostPath(Section source, Section mount, ObjectNode place) {
    String type = source.text("type");
    if (type.equals("FileOrCreate")) {
      source.refuse("type", "only a directory can be made; make the file first, and use File");
    }
    addMount(
        place.put("path", source.text("path")),
        mount.has("readOnly"),
        type.equals("DirectoryOrCreate"));
  }

  private void addMapped(
      Section volume, String kind, @Nullable String claim, Section mount, ObjectNode place) {
    String name = volume.text("name");
    VolumeMapping entry = site.volume(name, claim).orElse(null);
    if (entry == null) {
      volume.findings().missedAnEntry = true;
      volume.refuse(
          kind,
          "Slurm's nodes cannot mount it; add to this namespace's access entry: volumes: [{%s, path: PATH}]"
              .formatted(claim == null ? "volumeName: " + name : "claimName: " + claim));
      return;
    }
    boolean anyClaim = "*".equals(entry.claimName());
    String namespace = fields.job().object().getMetadata().getNamespace();
    String path = entry.path() + (anyClaim ? "/" + namespace + "/" + claim : "");
    volume
        .findings()
        .mapped
        .add((claim == null ? "the volume " + name : "the claim " + claim) + " is " + path);
    boolean readOnly =
        mount.has("readOnly")
            || Boolean.TRUE.equals(entry.readOnly())
            || volume.take(kind).path("readOnly").asBoolean();
    addMount(place.put("path", path), readOnly, anyClaim);
  }

  private void addMount(ObjectNode mount, boolean readOnly, boolean create) {
    target.withArray("mounts").add(mount);
    if (readOnly) {
      mount.put("readOnly", true);
    }
    if (create) {
      mount.put("create", true);
    }
  }
}
