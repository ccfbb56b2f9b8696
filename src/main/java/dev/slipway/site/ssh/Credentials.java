package dev.slipway.site.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.site.LoginException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** A login's key and its certificate. No message or cause quotes them. */
record Credentials(KeyPair key, @Nullable OpenSshCertificate certificate) implements Authenticator {

  static Credentials of(SshLogin login) throws LoginException {
    KeyPair key = readKey(PastedText.privateKey(login.privateKey()), login.passphrase());
    String text = login.certificate();
    return new Credentials(key, text == null || text.isBlank() ? null : readCertificate(text, key));
  }

  @Override
  public Supplier<LoginException> equip(ClientSession session, Hop hop) {
    identities().forEach(session::addPublicKeyIdentity);
    return () -> SecondRound.keyAccepted(session) ? notEnoughFor(hop) : refusedBy(hop);
  }

  @Override
  public void configure(SshClient client) {
    new SecondRound().installIn(client);
  }

  /** What to offer a host, in order. A jump host may know the bare key only. */
  List<KeyPair> identities() {
    return certificate == null
        ? List.of(key)
        : List.of(new KeyPair(certificate, key.getPrivate()), key);
  }

  LoginException refusedBy(Hop hop) {
    String advice = "authorize it for that account, or replace it in the login's Secret";
    if (certificate != null && !OpenSshCertificate.isValidNow(certificate)) {
      advice =
          "its certificate is valid from %s to %s; put a fresh one in the login's Secret"
              .formatted(date(certificate.getValidAfter()), date(certificate.getValidBefore()));
    }
    return refusal(
        "%s refused the key %s for %s: %s"
            .formatted(hop, KeyUtils.getFingerPrint(key.getPublic()), hop.user(), advice));
  }

  static LoginException notEnoughFor(Hop hop) {
    return refusal(
        ("%s: the key was accepted, but the host wants a second factor, which no key can give;"
                + " log in with `kubectl slurm login`, or ask the site to exempt this key of %s, with slipway-gate as its forced command")
            .formatted(hop, hop.user()));
  }

  @Override
  public String toString() {
    return KeyUtils.getFingerPrint(key.getPublic());
  }

  private static String date(long seconds) {
    return seconds < 0 || seconds > Instant.MAX.getEpochSecond()
        ? "forever"
        : Instant.ofEpochSecond(seconds).toString();
  }

  private static KeyPair readKey(String text, @Nullable String passphrase) throws LoginException {
    // A Secret made from a file usually ends in a newline that nobody typed.
    FilePasswordProvider password =
        passphrase == null
            ? FilePasswordProvider.EMPTY
            : FilePasswordProvider.of(passphrase.replaceFirst("\r?\n\\z", ""));
    Iterable<KeyPair> keys;
    try {
      keys =
          SecurityUtils.loadKeyPairIdentities(
              null,
              NamedResource.ofName("ssh-privatekey"),
              new ByteArrayInputStream(text.getBytes(UTF_8)),
              password);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw refusal(
          passphrase == null
              ? "ssh-privatekey is damaged or encrypted: add its passphrase to the login's Secret"
              : "ssh-privatekey is damaged, or the passphrase in the login's Secret is wrong");
    }
    if (keys == null || !keys.iterator().hasNext()) {
      throw refusal("ssh-privatekey holds no private key: give the file without .pub");
    }
    return keys.iterator().next();
  }

  private static OpenSshCertificate readCertificate(String text, KeyPair key)
      throws LoginException {
    String unreadable = "ssh-certificate is not an OpenSSH certificate: give the -cert.pub file";
    PublicKey read;
    try {
      read =
          PublicKeyEntry.parsePublicKeyEntry(PastedText.withoutByteOrderMarks(text).strip())
              .resolvePublicKey(null, null, PublicKeyEntryResolver.FAILING);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw refusal(unreadable);
    }
    if (!(read instanceof OpenSshCertificate certificate)) {
      throw refusal(unreadable);
    }
    if (!KeyUtils.compareKeys(certificate.getCertPubKey(), key.getPublic())) {
      throw refusal("ssh-certificate is for another key than ssh-privatekey: replace both at once");
    }
    return certificate;
  }

  private static LoginException refusal(String message) {
    return new LoginException(LoginException.Kind.REFUSED, message, null);
  }
}
