package dev.paceproof.evidence.identity;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells from the whole words of a variable's, flag's, header's or field's name whether its value is a secret. */
final class SecretNames {
    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");
    private static final Pattern SECRET_ANYWHERE = Pattern.compile(
            "\\w*(password|passwd|passphrase|secret|apikey|authtoken|accesstoken)s?|credentials?|authorization|cookies?");
    private static final Set<String> SECRET_AT_END = Set.of("auth", "pass", "pat", "sig", "signature", "jwt", "hft");
    /** Before "key" or "token", these make a secret whatever follows, as in {@code API_KEY_STAGING}. */
    private static final Set<String> GRANTS_ACCESS =
            words("api access auth bearer private session refresh hf hub github gitlab");
    /** Before "key", "token" or "pass", these speak of a model, its data or a compiler. */
    private static final Set<String> OF_A_MODEL =
            words("eos bos eot pad unk sep cls mask stop end start first last next"
                    + " per max min num new image video audio special think draft cache sort prompt input output text public"
                    + " forward fusion single");
    /** A name that ends so says where a secret is, or how it is used. */
    private static final Set<String> ABOUT_A_SECRET = words("file path dir helper url timeout ttl enabled");

    private static final Set<String> SWITCHES = words("no use enable disable allow skip require");

    private SecretNames() {}

    static boolean isSecret(String name) {
        List<String> words = WORD_BREAK
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        if (words.isEmpty() || ABOUT_A_SECRET.contains(words.getLast()) || SWITCHES.contains(words.getFirst())) {
            return false;
        }
        return IntStream.range(0, words.size())
                .anyMatch(i -> isSecret(i == 0 ? "" : words.get(i - 1), words.get(i), i == words.size() - 1));
    }

    private static boolean isSecret(String before, String word, boolean last) {
        return switch (word) {
            case "key", "token" -> GRANTS_ACCESS.contains(before) || (last && !OF_A_MODEL.contains(before));
            case "keys", "tokens" -> GRANTS_ACCESS.contains(before);
            // Alone, PWD is the shell's working directory.
            case "pwd" -> last && !before.isEmpty();
            default ->
                SECRET_ANYWHERE.matcher(word).matches()
                        || (last && SECRET_AT_END.contains(word) && !OF_A_MODEL.contains(before));
        };
    }

    private static Set<String> words(String spaced) {
        return Set.of(spaced.split(" ", -1));
    }
}
