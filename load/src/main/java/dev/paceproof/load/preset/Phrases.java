package dev.paceproof.load.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes varied text from a file of named lists. In an entry, {@code {list}} stands for any entry of that list, {@code {list=}} for the
 * one that this text has already drawn, and {@code {3-9}} for a number.
 */
final class Phrases {
    private static final Pattern SLOT = Pattern.compile("\\{(?:(\\d+)-(\\d+)|([a-z-]+)(=?))}");
    private static final Map<String, List<String>> LISTS = load();

    private final SplittableRandom random;
    private final Map<String, String> drawn = new HashMap<>();

    /** What is left of each list. An entry comes again only when all have come. */
    private final Map<String, List<String>> decks = new HashMap<>();

    Phrases(long seed) {
        random = new SplittableRandom(seed);
    }

    private static Map<String, List<String>> load() {
        Map<String, List<String>> lists = new HashMap<>();
        try (InputStream in = requireNonNull(Phrases.class.getResourceAsStream("phrases.txt"))) {
            for (String section : new String(in.readAllBytes(), UTF_8).split("(?m)^== ", -1)) {
                List<String> lines = section.lines()
                        .filter(line -> !line.isBlank())
                        .map(line -> line.replace("¶", "\n"))
                        .toList();
                if (!lines.isEmpty()) {
                    List<String> entries = lines.subList(1, lines.size());
                    lists.put(
                            lines.getFirst(),
                            entries.size() == 1 ? List.of(entries.getFirst().split(" \\| ", -1)) : entries);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lists;
    }

    /** An entry with its slots filled afresh. */
    String write(String list) {
        drawn.clear();
        return draw(list);
    }

    private String draw(String list) {
        List<String> deck = decks.computeIfAbsent(list, _ -> new ArrayList<>());
        if (deck.isEmpty()) {
            deck.addAll(requireNonNull(LISTS.get(list), list));
        }
        return SLOT.matcher(deck.remove(random.nextInt(deck.size())))
                .replaceAll(slot -> Matcher.quoteReplacement(fill(slot)));
    }

    private String fill(MatchResult slot) {
        if (slot.group(3) == null) {
            return Integer.toString(between(Integer.parseInt(slot.group(1)), Integer.parseInt(slot.group(2))));
        }
        String text = slot.group(4).isEmpty() ? null : drawn.get(slot.group(3));
        if (text == null) {
            text = draw(slot.group(3));
            drawn.putIfAbsent(slot.group(3), text);
        }
        return text;
    }

    String several(String list, int count, String separator) {
        return Stream.generate(() -> write(list)).limit(count).collect(joining(separator));
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** Lengths in real traffic are skewed: most lie near the median, and a few far above it. */
    int skewed(int median, int most) {
        return Math.clamp(
                Math.round(median * StrictMath.exp(0.6 * random.nextGaussian())), Math.max(1, median / 6), most);
    }
}
