package dev.paceproof.testing.tags;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** A test whose outcome rests on how long something takes, so that a busy enough host could change it. {@code ./paceproof-test --quick} leaves it out. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("wall-clock")
@net.jqwik.api.Tag("wall-clock")
public @interface WallClock {}
