package dev.slipway.kubejob;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One object of a Job's manifest. It knows which of its fields have been read, so that none is
 * dropped in silence, not even one that a later Kubernetes adds.
 */
final class Section {
  private final String path;
  private final JsonNode fields;
  private final Findings findings;
  private final Set<String> settled = new HashSet<>();
  private final List<Section> children = new ArrayList<>();

  Section(String path, JsonNode fields, Findings findings) {
    this.findings = findings;
    this.path = path;
    this.fields = fields;
  }

  /** Whether the field asks for anything: false, and an empty value, do not. */
  boolean has(String name) {
    JsonNode value = fields.path(name);
    return value.isContainerNode()
        ? !value.isEmpty()
        : !value.asText("").isEmpty() && !value.equals(BooleanNode.FALSE);
  }

  /** The field's value, which the caller keeps; a missing node if there is none. */
  JsonNode take(String name) {
    settled.add(name);
    return fields.path(name);
  }

  String text(String name) {
    return take(name).asText("");
  }

  Section section(String name) {
    return child(name, take(name));
  }

  List<Section> sections(String name) {
    JsonNode list = take(name);
    return IntStream.range(0, list.size())
        .mapToObj(i -> child(name + "[" + i + "]", list.get(i)))
        .toList();
  }

  /** Copies the fields that a SlurmJob has under the same names. */
  void copy(ObjectNode target, String... names) {
    Stream.of(names).filter(this::has).forEach(name -> target.set(name, take(name)));
  }

  /** These make no difference on Slurm; docs/kubernetes-jobs.md lists them. */
  void ignore(String... names) {
    settled.addAll(List.of(names));
  }

  /** The field makes no difference while it has this value. */
  void ignoreIf(String name, String harmless) {
    if (fields.path(name).asText().equals(harmless)) {
      settled.add(name);
    }
  }

  /** These are ignored too, but could matter, so the Job's owner is told of those that it has. */
  void ignoreAloud(String... names) {
    ignore(names);
    Stream.of(names).filter(this::has).forEach(name -> findings.ignored.add(shortPath(name)));
  }

  void refuseIfGiven(String name, String why) {
    if (has(name)) {
      refuse(name, why);
    }
  }

  /** The translation goes on, so that all causes are named at once. */
  void refuse(String name, String why) {
    settled.add(name);
    findings.refusals.add(path + "." + name + ": " + why);
  }

  Set<String> names() {
    return fields.propertyStream().map(Map.Entry::getKey).collect(toCollection(TreeSet::new));
  }

  Findings findings() {
    return findings;
  }

  /** Refuses each field, here or below, that was neither taken nor ignored. */
  void refuseTheRest() {
    for (String name : names()) {
      if (!settled.contains(name)) {
        refuseIfGiven(name, "Slurm has nothing that keeps its meaning; remove it");
      }
    }
    children.forEach(Section::refuseTheRest);
  }

  private String shortPath(String name) {
    return (path + "." + name).replace("spec.template.spec.", "");
  }

  private Section child(String name, JsonNode value) {
    Section child = new Section(path + "." + name, value, findings);
    children.add(child);
    return child;
  }
}
