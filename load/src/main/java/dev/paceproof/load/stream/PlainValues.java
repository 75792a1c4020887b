package dev.paceproof.load.stream;

/** Passes over a text, a number or a list of those, written with no white space. It accepts nothing that Jackson refuses. */
final class PlainValues {
    private static final int UNUSUAL = JsonStrings.UNUSUAL;
    private static final int MAX_DIGITS = 30;

    private PlainValues() {}

    /** The position after the value that starts here, or {@link JsonStrings#UNUSUAL}. */
    static int after(byte[] bytes, int from, int to) {
        if (bytes[from] != '[') {
            return afterScalar(bytes, from, to);
        }
        int at = from;
        // A list of bytes is mostly small whole numbers, which need no more than this.
        while (to - at > Long.BYTES && bytes[at + 1] > '0') {
            int end = Bytes.digitsEnd(bytes, at + 1, at + 1 + Long.BYTES);
            if (end == at + 1 || end == to || bytes[end] != ',') {
                break;
            }
            at = end;
        }
        do {
            at = afterScalar(bytes, at + 1, to);
        } while (at != UNUSUAL && at < to && bytes[at] == ',');
        return at != UNUSUAL && at < to && bytes[at] == ']' ? at + 1 : UNUSUAL;
    }

    private static int afterScalar(byte[] bytes, int from, int to) {
        if (from == to) {
            return UNUSUAL;
        }
        if (bytes[from] == '"') {
            return JsonStrings.read(bytes, from + 1, to, null);
        }
        int start = bytes[from] == '-' ? from + 1 : from;
        int at = start < to && bytes[start] == '0' ? start + 1 : afterDigits(bytes, start, to, MAX_DIGITS);
        if (at != UNUSUAL && at < to && bytes[at] == '.') {
            at = afterDigits(bytes, at + 1, to, MAX_DIGITS);
        }
        if (at != UNUSUAL && at + 1 < to && bytes[at] == 'e' && bytes[at + 1] == '-') {
            at = afterDigits(bytes, at + 2, to, 2);
        }
        return at;
    }

    private static int afterDigits(byte[] bytes, int from, int to, int most) {
        int at = Bytes.digitsEnd(bytes, from, to);
        return at == from || at - from > most ? UNUSUAL : at;
    }
}
