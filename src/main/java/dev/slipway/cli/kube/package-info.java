/** A small client of the API server. A full one takes longer to start than a command may take. */
@NullMarked
package dev.slipway.cli.kube;

import org.jspecify.annotations.NullMarked;
