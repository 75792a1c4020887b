package dev.paceproof.cli.backends;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.spec.input.Value;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A flag whose default is a variable: {@code --s3-endpoint} has {@code PACEPROOF_S3_ENDPOINT}. */
public final class Setting {
    private Setting() {}

    /** An error names whichever of the two was used. */
    public static Optional<Value> of(Context context, String flag, @Nullable String given) {
        String variable = variable(flag);
        return given != null
                ? Optional.of(Value.ofFlag(flag, given))
                : Optional.ofNullable(context.environment().get(variable))
                        .filter(text -> !text.isBlank())
                        .map(text -> Value.ofFlag(variable, text));
    }

    public static InputException missing(String who, String flag) {
        return new InputException(
                who + " needs " + flag + ", or the variable " + variable(flag) + ". See docs/fleet.md.");
    }

    private static String variable(String flag) {
        return "PACEPROOF_" + flag.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
