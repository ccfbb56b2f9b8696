/** The init's classes, JNA's and RE2/J's, as one module of the linked runtime. */
module dev.slipway.init {
  requires jdk.net;

  exports dev.slipway.init; // a module that exports something is resolved without being named
}
