package dev.slipway.transfer.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;

/** One message of a tunnel: a byte for its kind, four each for its stream and length, and bytes. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Packet(Kind kind, int stream, byte[] bytes) {
  static final int LONGEST = 1 << 16;
  private static final int HEADER_BYTES = 9;
  private static final List<Kind> KINDS = List.of(Kind.values());

  /** The order gives the numbers on the wire, so add only at the end. */
  enum Kind {
    PING,
    /** Asks for a connection to the target that it names. */
    OPEN,
    ACCEPT,
    /** Says why there is no connection. */
    REFUSE,
    DATA,
    /** Allows the other end so many more bytes, in digits. */
    CREDIT,
    /** No more data follows in this direction. */
    END,
    RESET
  }

  Packet(Kind kind, int stream, String text) {
    this(kind, stream, text.getBytes(UTF_8));
  }

  static Packet read(DataInputStream in) throws IOException {
    int kind = in.readUnsignedByte();
    if (kind >= KINDS.size()) {
      throw new ProtocolException("the other end of the tunnel is of another release");
    }
    int stream = in.readInt();
    int length = in.readInt();
    if (length < 0 || length > LONGEST) {
      throw new ProtocolException("the tunnel carries a packet of " + length + " bytes");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new Packet(KINDS.get(kind), stream, bytes);
  }

  void appendTo(ByteArrayOutputStream out) {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    out.writeBytes(
        header.put((byte) KINDS.indexOf(kind)).putInt(stream).putInt(bytes.length).array());
    out.writeBytes(bytes);
  }

  String text() {
    return new String(bytes, UTF_8);
  }
}
