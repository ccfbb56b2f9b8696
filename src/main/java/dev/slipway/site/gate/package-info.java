/** The operator's end of slipway-gate, the one program that it talks to on a login node. */
@NullMarked
package dev.slipway.site.gate;

import org.jspecify.annotations.NullMarked;
