package dev.paceproof.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.logging.LogManager;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sends {@code java.util.logging} to SLF4J, and not to the terminal. The JDK makes one when that is first used. */
public final class JulBridge {
    public JulBridge() throws IOException {
        LogManager.getLogManager()
                .readConfiguration(
                        new ByteArrayInputStream(("handlers=" + SLF4JBridgeHandler.class.getName()).getBytes(UTF_8)));
    }
}
