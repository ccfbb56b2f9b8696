/** What the plugin prints, and the terminal that it prints to. */
@NullMarked
package dev.slipway.cli.terminal;

import org.jspecify.annotations.NullMarked;
