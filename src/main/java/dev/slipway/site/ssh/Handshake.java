package dev.slipway.site.ssh;

import java.net.InetSocketAddress;
import java.security.PublicKey;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.AbstractClientSession;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;

/** Checks one host's key by the host's name, even where the socket leads to a tunnel. */
final class Handshake {
  private static final AttributeKey<Handshake> KEY = new AttributeKey<>();

  private final Hop hop;
  private final PinnedKeys pinned;
  private volatile Optional<String> objection = Optional.empty();

  Handshake(Hop hop, PinnedKeys pinned) {
    this.hop = hop;
    this.pinned = pinned;
  }

  /** Makes each of the client's sessions answer to the handshake in its context. */
  static void install(SshClient client) {
    client.setServerKeyVerifier((session, address, key) -> of(session).accepts(key));
    client.addSessionListener(
        new SessionListener() {
          @Override
          public void sessionCreated(Session session) {
            of(session).preferPinnedTypes(session);
          }

          @Override
          public void sessionNegotiationStart(
              Session session,
              Map<KexProposalOption, String> clientProposal,
              Map<KexProposalOption, String> serverProposal) {
            // The library compares a host certificate's names with this address.
            Hop hop = of(session).hop;
            ((AbstractClientSession) session)
                .setConnectAddress(InetSocketAddress.createUnresolved(hop.host(), hop.port()));
          }
        });
  }

  AttributeRepository context() {
    return AttributeRepository.ofKeyValuePair(KEY, this);
  }

  /** Why the host's key was refused, if it was. */
  Optional<String> objection() {
    return objection;
  }

  private static Handshake of(Session session) {
    return ((ClientSession) session).getConnectionContext().getAttribute(KEY);
  }

  private boolean accepts(PublicKey key) {
    objection = pinned.objection(hop, key);
    return objection.isEmpty();
  }

  /** A host shows only one of its keys: the first on our list that it has. */
  private void preferPinnedTypes(Session session) {
    session.setSignatureFactories(
        session.getSignatureFactories().stream()
            .sorted(Comparator.comparing(factory -> !pinned.expects(hop, factory.getName())))
            .toList());
  }
}
