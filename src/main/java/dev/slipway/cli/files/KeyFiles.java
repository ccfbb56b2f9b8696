package dev.slipway.cli.files;

import java.util.List;

/** Where programs keep keys and tokens. A snapshot is shown to all who may view its job. */
final class KeyFiles {
  private static final List<String> USUAL_HOMES =
      List.of(
          """
          .env .ssh .aws .kube .azure .gnupg .kaggle .huggingface .password-store .netrc _netrc
          .git-credentials .pypirc .pgpass .s3cfg .boto .vault-token id_rsa id_dsa id_ecdsa id_ed25519
          .docker/config.json .config/gcloud .config/gh .config/rclone
          huggingface/token huggingface/stored_tokens"""
              .split("\\s+", -1));

  private KeyFiles() {}

  static boolean isUsualHome(String path) {
    for (String home : USUAL_HOMES) {
      int start = path.length() - home.length();
      if (path.endsWith(home) && (start == 0 || path.charAt(start - 1) == '/')) {
        return true;
      }
    }
    return false;
  }

  /** A project may also commit such a file, as a template or for its other settings. */
  static boolean isSecretUnlessTracked(String name) {
    return name.startsWith(".env") || name.equals(".npmrc");
  }
}
