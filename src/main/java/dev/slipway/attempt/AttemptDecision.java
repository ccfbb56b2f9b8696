package dev.slipway.attempt;

import java.util.List;

/** What the job's program is to do: these effects in their order, and then one thing more. */
public record AttemptDecision(List<Effect> effects, Next next) {
  /** The exit code of a batch script that has run nothing. */
  static final int NOTHING_RAN = 125;

  static AttemptDecision of(Next next, Effect... effects) {
    return new AttemptDecision(List.of(effects), next);
  }

  static AttemptDecision ask(Next.Question question) {
    return of(new Next.Ask(question, ""));
  }

  static AttemptDecision askIfExcludable(String nodes) {
    return of(new Next.Ask(Next.Question.EXCLUSION, nodes));
  }

  /** Leaves, and runs nothing. */
  static AttemptDecision refuse(Effect... effects) {
    return of(Next.Exit.NOTHING_RAN, effects);
  }
}
