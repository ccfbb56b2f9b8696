/** Quoting for bash, and the scripts that ship as resources. */
@NullMarked
package dev.slipway.shell;

import org.jspecify.annotations.NullMarked;
