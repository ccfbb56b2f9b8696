package dev.slipway.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a string that a manifest may also give as a bare number, as in {@code timeLimit: 90}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface NumberOrText {}
