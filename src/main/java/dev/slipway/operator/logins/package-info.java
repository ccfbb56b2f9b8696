/** Which account a namespace runs as, and the login to each. */
@NullMarked
package dev.slipway.operator.logins;

import org.jspecify.annotations.NullMarked;
