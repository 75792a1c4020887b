package dev.paceproof.trial.tuning;

import static java.util.stream.Collectors.joining;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.spec.input.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The factors of a tuning that names none, as a file would hold them. */
public final class BuiltInSpace {
    private BuiltInSpace() {}

    /** The engine is the one named, or else the one whose program is in the command. */
    public static String factorsAsJson(Side side, Optional<Value> named, boolean lossy, int cores) {
        List<EngineDialect> known = Dialects.ALL.stream()
                .filter(dialect -> !dialect.knobs(cores).isEmpty())
                .toList();
        String choices = known.stream().map(EngineDialect::name).collect(joining(", "));
        String words = side.image().map(Image::place).orElse("") + " " + String.join(" ", side.command());
        EngineDialect engine = known.stream()
                .filter(dialect -> named.map(name -> name.text().strip().equalsIgnoreCase(dialect.name()))
                        .orElseGet(() -> Pattern.compile("(^|[ /])"
                                        + Pattern.quote(dialect.program().orElseThrow()) + "([ .-]|$)")
                                .matcher(words)
                                .find()))
                .findFirst()
                .orElseThrow(() -> named.map(name -> name.error("must be one of " + choices + "."))
                        .orElseGet(() -> new InputException(
                                "There are no factors, and the command names no engine whose flags are built in. Add factors, or give --space with one of "
                                        + choices + ".")));
        Map<String, Object> factors = new LinkedHashMap<>();
        engine.knobs(cores).stream()
                .filter(knob -> lossy || !knob.lossy())
                .forEach(knob -> factors.put(
                        knob.flag().replaceFirst("^-+", ""),
                        knob.values().isEmpty()
                                ? Map.of("args", List.of(knob.flag()))
                                : Map.of("flag", knob.flag(), "values", knob.values())));
        return Json.pretty(factors);
    }
}
