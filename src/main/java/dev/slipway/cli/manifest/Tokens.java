package dev.slipway.cli.manifest;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds what looks like a credential. Anyone who may read a SlurmJob can read its script. */
public final class Tokens {
  /** Not an expansion, a path, a template's blank, a call of a function or a note to fill it in. */
  private static final String LITERAL =
      "[\"']?(?![$`/~.\"'<{\\[%*-]|[\\w.]+[(\\[]|(?i:your|my[_-]|insert|replace|change[_-]?me|xxxx))[^\\s\"']{8,}";

  /** A language model has tokens too. */
  private static final String NOT_A_MODELS =
      "(?<!(pad|eos|bos|eot|unk|sep|cls|mask|stop|start|end|special|per|max)[_-])";

  private static final Pattern LIKE_TOKEN =
      Pattern.compile(
          String.join(
              "|",
              // Names of jobs and models begin like these too, but have no long unbroken run.
              "\\b(hf_|gh[pousr]_|sk-)[\\w-]{0,200}?[A-Za-z0-9]{20}",
              "\\b(github_pat_|glpat-|xox[abp]-|nvapi-)[\\w-]{16,}",
              "\\b(AKIA|ASIA)[A-Z0-9]{16}\\b",
              "\\beyJ[\\w-]{10,}\\.eyJ",
              "-----BEGIN [A-Z ]*PRIVATE KEY",
              "://[^\\s/:@]+:[^\\s/@$]+@",
              "(?i:("
                  + NOT_A_MODELS
                  + "token|secret|passw(or)?d|(api|access|secret)[_-]?key)=)"
                  + LITERAL,
              "(--token|--password|--api-key|Bearer|wandb login) +" + LITERAL));

  private Tokens() {}

  /** A warning for each line that has one. It does not quote the line. */
  public static List<String> warnings(String script) {
    List<String> warnings = new ArrayList<>();
    String[] lines = script.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      if (LIKE_TOKEN.matcher(lines[i]).find()) {
        warnings.add(
            "line "
                + (i + 1)
                + ": this looks like a token or password, which anyone who can read the job would"
                + " see: keep it in a Secret and use env or envFrom");
      }
    }
    return warnings;
  }
}
