package dev.slipway.cli.files;

import dev.slipway.transfer.stream.Frame;
import java.io.Closeable;
import java.io.IOException;

/** Where a copy from the cluster goes. */
interface Receiver extends Closeable {
  void accept(Frame frame) throws IOException;

  /** Where another request should go on, or nothing at the start. */
  String position();

  /** The server has sent it all. */
  void finish() throws IOException;
}
