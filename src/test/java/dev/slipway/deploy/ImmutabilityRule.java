package dev.slipway.deploy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the one generated CEL rule that keeps a list of an object's fields from changing. */
final class ImmutabilityRule {
  private static final String SHORTCUT = "self == oldSelf || ";
  private static final Pattern UNCHANGED =
      Pattern.compile(
          "\\(has\\(self\\.([\\w.]+)\\) \\? has\\(oldSelf\\.\\1\\) && self\\.\\1 == oldSelf\\.\\1 : !has\\(oldSelf\\.\\1\\)\\)");

  private ImmutabilityRule() {}

  /** The path of the field, if the rule is "it is unchanged || (CONDITION)" and no more. */
  static Optional<String> relaxedField(String rule) {
    Matcher clause = UNCHANGED.matcher(rule);
    if (!clause.lookingAt() || !rule.startsWith(" || (", clause.end())) {
      return Optional.empty();
    }
    int depth = 0;
    for (int at = clause.end() + " || ".length(); at < rule.length(); at++) {
      depth += rule.charAt(at) == '(' ? 1 : rule.charAt(at) == ')' ? -1 : 0;
      if (depth == 0) {
        return at == rule.length() - 1 ? Optional.of(clause.group(1)) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  /** The fields that the rule fixes; empty if it says anything else, or anything more. */
  static Optional<List<String>> fields(String rule) {
    List<String> fields = new ArrayList<>();
    List<String> clauses = new ArrayList<>();
    for (Matcher clause = UNCHANGED.matcher(rule); clause.find(); ) {
      fields.add(clause.group(1));
      clauses.add(clause.group());
    }
    return rule.equals(SHORTCUT + String.join(" && ", clauses))
        ? Optional.of(fields)
        : Optional.empty();
  }
}
