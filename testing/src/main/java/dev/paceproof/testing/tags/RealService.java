package dev.paceproof.testing.tags;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** A test that needs a real server, engine or browser, or the packed release. {@code ./paceproof-test --quick} leaves it out. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("real-service")
@net.jqwik.api.Tag("real-service")
public @interface RealService {}
