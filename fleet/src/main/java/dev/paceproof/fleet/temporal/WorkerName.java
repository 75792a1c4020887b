package dev.paceproof.fleet.temporal;

import static java.util.stream.Collectors.joining;

import dev.paceproof.api.fleet.Role;
import dev.paceproof.evidence.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Who a worker is. Its text is its identity in Temporal. */
public record WorkerName(String name, String hardware, List<Role> roles) {
    private static final Pattern TEXT = Pattern.compile("([^@]+)@([^/]+)/(builds|trials|builds\\+trials)");

    public WorkerName {
        roles = roles.stream().distinct().sorted().toList();
    }

    public static Optional<WorkerName> parse(String identity) {
        return Optional.of(TEXT.matcher(identity))
                .filter(Matcher::matches)
                .map(parts -> new WorkerName(
                        parts.group(1),
                        parts.group(2),
                        Stream.of(Role.values())
                                .filter(role -> parts.group(3).contains(Json.word(role)))
                                .toList()));
    }

    public String identity() {
        return name + "@" + hardware + "/" + roles.stream().map(Json::word).collect(joining("+"));
    }
}
