package dev.paceproof.engine.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the processes of a server on this host that Paceproof did not start. It needs Linux, and the right to see them. */
public final class Listeners {
    private static final String LISTENING = "0A";

    /** These pass requests on to a server that is no child of theirs. */
    private static final Set<String> RELAYS = Set.of(
            "docker-proxy",
            "rootlesskit",
            "rootlessport",
            "slirp4netns",
            "pasta",
            "ssh",
            "sshd",
            "socat",
            "kubectl",
            "nginx",
            "haproxy",
            "envoy",
            "caddy",
            "traefik");

    private Listeners() {}

    /** It goes by the URL's text, and asks no name server. */
    public static boolean isOnLoopback(URI url) {
        return requireNonNullElse(url.getHost(), "")
                .matches("(?i)(.+\\.)?localhost|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[::1?]");
    }

    /** Those of the processes that listen on the URL's port; none where that is only a relay, or cannot be seen. */
    public static Set<Long> of(URI url, List<Long> pids) {
        int port = url.getPort() >= 0 ? url.getPort() : "https".equals(url.getScheme()) ? 443 : 80;
        Set<String> sockets = sockets(SystemText.ofFile("/proc/net/tcp") + SystemText.ofFile("/proc/net/tcp6"), port);
        return pids.stream()
                .filter(pid -> !sockets.isEmpty() && holds(pid, sockets))
                .filter(pid -> !RELAYS.contains(
                        SystemText.ofFile("/proc/" + pid + "/comm").strip()))
                .collect(Collectors.toSet());
    }

    /** The listening sockets of a port, as the links in a process's {@code fd} folder name them. */
    static Set<String> sockets(String table, int port) {
        String suffix = String.format(Locale.ROOT, ":%04X", port);
        return table.lines()
                .map(line -> line.strip().split(" +", -1))
                .filter(fields -> fields.length > 9 && fields[1].endsWith(suffix) && fields[3].equals(LISTENING))
                .map(fields -> "socket:[" + fields[9] + "]")
                .collect(Collectors.toSet());
    }

    private static boolean holds(long pid, Set<String> sockets) {
        return Arrays.stream(requireNonNullElse(new File("/proc/" + pid + "/fd").listFiles(), new File[0]))
                .anyMatch(descriptor -> SystemText.link(descriptor.toPath())
                        .filter(sockets::contains)
                        .isPresent());
    }
}
