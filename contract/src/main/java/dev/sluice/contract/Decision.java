package dev.sluice.contract;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class, or every class of a package, as plain Java: state and time in, decision and reason out. The
 * architecture test keeps frameworks, I/O, threads, clocks and unseeded randomness out of it.
 */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.PACKAGE})
public @interface Decision {}
