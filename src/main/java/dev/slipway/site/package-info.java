/** All I/O with a cluster: transports, submission, polling and files. */
@NullMarked
package dev.slipway.site;

import org.jspecify.annotations.NullMarked;
