package dev.slipway.site;

import java.io.IOException;

/** One job of a lane's. */
interface Worker {
  /** Does one round, and says whether there was anything to do. */
  boolean step() throws IOException;
}
