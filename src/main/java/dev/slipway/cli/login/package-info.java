/** The user's side of a login: her SSH agent, and the site's prompts. */
@NullMarked
package dev.slipway.cli.login;

import org.jspecify.annotations.NullMarked;
