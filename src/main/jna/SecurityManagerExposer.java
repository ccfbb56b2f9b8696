package com.sun.jna;

/**
 * Replaces JNA's class of this name, which starts a SecurityManager for the sake of old JVMs. JNA
 * finds no method here, and goes on without.
 */
final class SecurityManagerExposer {}
