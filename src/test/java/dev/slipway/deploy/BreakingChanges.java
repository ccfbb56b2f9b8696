package dev.slipway.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/**
 * Lists what in a new CRD could refuse, prune or reinterpret an object that an older one accepted.
 * Whether a changed pattern or rule is looser cannot be decided, so any such change is listed. The
 * exceptions can be decided: the {@link ImmutabilityRule}, which is compared field by field; a
 * pattern or rule that only gains alternatives; a {@link PresenceRule} that follows from an old
 * one; and a rule whose first alternative holds for every old object.
 */
final class BreakingChanges {
  private static final List<String> FIXED =
      List.of("type", "default", "x-kubernetes-list-type", "x-kubernetes-list-map-keys");
  private static final List<String> CONSTRAINTS = List.of("pattern", "format", "anyOf", "oneOf");
  private static final List<String> LICENCES =
      List.of("nullable", "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields");
  private static final List<String> MEASURES = List.of("imum", "Length", "Items", "Properties");

  /** Only CEL's conditional binds more loosely than its "or". */
  private static final Pattern FIRST_ALTERNATIVE =
      Pattern.compile("(!?)has\\((?:self|oldSelf)\\.(\\w+)\\) \\|\\| [^?]*");

  /** The same, where the field that is missing lies in an object that may be. */
  private static final Pattern INNER_ALTERNATIVE =
      Pattern.compile("!has\\(self\\.(\\w+)\\) \\|\\| !has\\(self\\.\\1\\.(\\w+)\\) \\|\\| [^?]*");

  private final List<String> found = new ArrayList<>();

  private BreakingChanges() {}

  static List<String> between(JsonNode oldCrd, JsonNode newCrd) {
    BreakingChanges changes = new BreakingChanges();
    changes.compareResources(oldCrd.path("spec"), newCrd.path("spec"));
    return changes.found;
  }

  private void compareResources(JsonNode old, JsonNode now) {
    for (String name : List.of("/group", "/scope", "/names/kind", "/names/plural")) {
      note(!old.at(name).equals(now.at(name)), name, "changed");
    }
    for (JsonNode version : old.path("versions")) {
      String name = version.path("name").asText();
      List<JsonNode> served =
          where(
              now.path("versions"),
              other ->
                  other.path("name").asText().equals(name) && other.path("served").asBoolean());
      note(served.isEmpty(), name, "is no longer served");
      for (JsonNode next : served) {
        note(!version.path("subresources").equals(next.path("subresources")), name, "subresources");
        compare(name, version.at("/schema/openAPIV3Schema"), next.at("/schema/openAPIV3Schema"));
      }
    }
  }

  private void compare(String path, JsonNode old, JsonNode now) {
    if (now.isMissingNode()) {
      found.add(path + ": removed");
      return;
    }
    compareKeywords(path, old, now);
    compareLists(path, old, now);
    compareRules(path, old, now);
    for (var field : old.path("properties").properties()) {
      String name = field.getKey();
      compare(path + "." + name, field.getValue(), now.path("properties").path(name));
    }
    for (String inner : List.of("items", "additionalProperties")) {
      if (old.has(inner)) {
        compare(path + "[]", old.get(inner), now.path(inner));
      }
    }
  }

  private void compareKeywords(String path, JsonNode old, JsonNode now) {
    for (String key : FIXED) {
      note(!old.path(key).equals(now.path(key)), path, key + " changed");
    }
    for (String key : CONSTRAINTS) {
      boolean gainsAlternatives =
          key.equals("pattern")
              && old.has(key)
              && now.path(key).asText().startsWith(old.get(key).asText() + "|");
      note(
          now.has(key) && !old.path(key).equals(now.get(key)) && !gainsAlternatives,
          path,
          key + " changed");
    }
    for (String key : LICENCES) {
      note(old.path(key).asBoolean() && !now.path(key).asBoolean(), path, key + " withdrawn");
    }
    for (String measure : MEASURES) {
      String min = "min" + measure;
      String max = "max" + measure;
      double any = Double.POSITIVE_INFINITY;
      note(now.path(min).asDouble(-any) > old.path(min).asDouble(-any), path, min + " raised");
      note(now.path(max).asDouble(any) < old.path(max).asDouble(any), path, max + " lowered");
    }
  }

  private void compareLists(String path, JsonNode old, JsonNode now) {
    for (JsonNode name : without(now.path("required"), old.path("required"))) {
      found.add(path + ": now requires " + name.asText());
    }
    if (now.has("enum")) {
      boolean narrowed = !old.has("enum") || !without(old.get("enum"), now.get("enum")).isEmpty();
      note(narrowed, path, "enum narrowed");
    }
  }

  private void compareRules(String path, JsonNode old, JsonNode now) {
    List<String> oldRules = old.path("x-kubernetes-validations").findValuesAsText("rule");
    for (String rule : now.path("x-kubernetes-validations").findValuesAsText("rule")) {
      Optional<List<String>> immutable = ImmutabilityRule.fields(rule);
      note(
          immutable.isEmpty()
              && !oldRules.contains(rule)
              && oldRules.stream().noneMatch(was -> gainsAlternatives(rule, was))
              && oldRules.stream().noneMatch(was -> PresenceRule.follows(rule, was))
              && !alwaysHeld(rule, old)
              && ImmutabilityRule.relaxedField(rule)
                  .filter(field -> wasImmutable(old, field))
                  .isEmpty(),
          path,
          "new rule " + rule);
      for (String field : immutable.orElse(List.of())) {
        note(
            couldHold(old, field) && !wasImmutable(old, field),
            path + "." + field,
            "now immutable");
      }
    }
  }

  private static boolean gainsAlternatives(String rule, String was) {
    Matcher last = Pattern.compile("[^?]*? \\|\\| \\((.*)\\)").matcher(rule);
    return rule.matches("[^?]* \\|\\| \\(" + Pattern.quote(was) + "\\)")
        || (rule.matches("has\\(self\\.\\w+\\) \\|\\| \\(.*\\)")
            && last.matches()
            && isBalanced(last.group(1))
            && gainsAlternatives(last.group(1), was));
  }

  private static boolean isBalanced(String text) {
    int depth = 0;
    for (int at = 0; at < text.length() && depth >= 0; at++) {
      depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
    }
    return depth == 0;
  }

  private static boolean alwaysHeld(String rule, JsonNode old) {
    Matcher inner = INNER_ALTERNATIVE.matcher(rule);
    if (inner.matches()
        && !couldHold(old.path("properties").path(inner.group(1)), inner.group(2))) {
      return true;
    }
    Matcher first = FIRST_ALTERNATIVE.matcher(rule);
    if (!first.matches()) {
      return false;
    }
    String field = first.group(2);
    return first.group(1).isEmpty()
        ? old.path("required").valueStream().anyMatch(name -> name.asText().equals(field))
        : !couldHold(old, field);
  }

  /** For a field, or a path of fields with dots. */
  private static boolean wasImmutable(JsonNode schema, String path) {
    String[] parts = path.split("\\.", 2);
    return schema.path("x-kubernetes-validations").findValuesAsText("rule").stream()
            .anyMatch(rule -> ImmutabilityRule.fields(rule).orElse(List.of()).contains(parts[0]))
        || (parts.length == 2 && wasImmutable(schema.path("properties").path(parts[0]), parts[1]));
  }

  private static boolean couldHold(JsonNode schema, String field) {
    return schema.path("properties").has(field)
        || schema.has("additionalProperties")
        || schema.path("x-kubernetes-preserve-unknown-fields").asBoolean();
  }

  private void note(boolean broken, String path, String change) {
    if (broken) {
      found.add(path + ": " + change);
    }
  }

  private static List<JsonNode> without(JsonNode all, JsonNode unwanted) {
    return where(all, value -> where(unwanted, value::equals).isEmpty());
  }

  private static List<JsonNode> where(JsonNode array, Predicate<JsonNode> test) {
    return StreamSupport.stream(array.spliterator(), false).filter(test).toList();
  }
}
