/** The plugin's commands and their options. */
@NullMarked
package dev.slipway.cli.command;

import org.jspecify.annotations.NullMarked;
