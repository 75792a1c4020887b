package dev.paceproof.simulator;

import java.math.BigDecimal;
import java.util.StringJoiner;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Reads and checks flag values. Each error names the flag and what it takes. */
record Flags(CommandLine commandLine) {
    double within(String flag, double value, double least, double most) {
        if (!(value >= least && value <= most)) {
            throw bad(flag, "a number from " + plain(least) + " to " + plain(most), plain(value));
        }
        return value;
    }

    int atLeast(String flag, int value, int least) {
        if (value < least) {
            throw bad(flag, "a whole number of at least " + least, Integer.toString(value));
        }
        return value;
    }

    double number(String flag, String text, String expected) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw bad(flag, expected, text);
        }
    }

    /** Reads {@code 2%} and {@code 0.02} alike. */
    double share(String flag, String text) {
        String expected = "a share from 0% to 100%, such as 2% or 0.02";
        String number = text.strip();
        double share = number.endsWith("%")
                ? number(flag, number.substring(0, number.length() - 1), expected) / 100
                : number(flag, number, expected);
        if (!(share >= 0 && share <= 1)) {
            throw bad(flag, expected, text);
        }
        return share;
    }

    <T> T oneOf(String flag, String text, T[] choices) {
        var names = new StringJoiner(", ");
        for (T choice : choices) {
            if (String.valueOf(choice).equalsIgnoreCase(text)) {
                return choice;
            }
            names.add(String.valueOf(choice));
        }
        throw bad(flag, "one of " + names, text);
    }

    /** Refuses a flag that would silently do nothing. */
    void needs(String flag, boolean given, String other, boolean otherGiven) {
        if (given && !otherGiven) {
            throw new ParameterException(commandLine, flag + " does nothing without " + other + ": add that");
        }
    }

    ParameterException bad(String flag, String expected, String given) {
        return new ParameterException(commandLine, flag + " takes " + expected + ", not '" + given + "'");
    }

    private static String plain(double number) {
        return Double.isFinite(number)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.toString(number);
    }
}
