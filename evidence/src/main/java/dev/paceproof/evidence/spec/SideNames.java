package dev.paceproof.evidence.spec;

import dev.paceproof.evidence.text.DifferingPart;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names sides by what sets them apart. The sides' secrets must be masked. */
public final class SideNames {
    private static final int LONGEST = 100;

    private SideNames() {}

    /** Such as "--threads 1 → --threads 2". */
    public static String ofComparison(Side baseline, Side candidate) {
        String from = apart(baseline, candidate);
        String to = apart(candidate, baseline);
        return from.isEmpty()
                ? (to.isEmpty() ? "the same on both sides" : "with " + to)
                : to.isEmpty() ? "without " + from : from + " → " + to;
    }

    /** What one side has and the other lacks. It may be empty. */
    public static String apart(Side own, Side other) {
        List<String> theirs = pieces(other).toList();
        List<String> whole =
                pieces(own).filter(piece -> !theirs.contains(piece)).toList();
        List<String> brief = whole.stream().map(SideNames::withoutFolders).toList();
        boolean clear = theirs.stream().map(SideNames::withoutFolders).noneMatch(brief::contains);
        String others = theirs.stream()
                .filter(piece -> pieces(own).noneMatch(piece::equals))
                .map(piece -> clear ? withoutFolders(piece) : piece)
                .collect(Collectors.joining(" "));
        return DifferingPart.of(String.join(" ", clear ? brief : whole), others, LONGEST);
    }

    private static String withoutFolders(String piece) {
        return piece.replaceAll("(?<![^\\s=])[.~]{0,2}/(?:\\S*/)?(?=[^\\s/])", "");
    }

    private static Stream<String> pieces(Side side) {
        return Stream.of(
                        side.url().stream(),
                        side.origin().stream()
                                .flatMap(origin -> Stream.concat(
                                        Stream.of(origin.source()
                                                .commit()
                                                .replaceFirst("^(\\p{XDigit}{10})\\p{XDigit}{30}$", "$1")),
                                        Stream.ofNullable(origin.patch()).map(patch -> "patch " + patch))),
                        side.image().filter(_ -> side.origin().isEmpty()).stream()
                                .map(image -> image.reference().replaceFirst("(@sha256:.{12}).*", "$1")),
                        Stream.ofNullable(side.hosting().hubModel()).map(HubModel::id),
                        side.env().entrySet().stream().map(variable -> variable.getKey() + "=" + variable.getValue()),
                        side.unsetEnv().stream().map(variable -> "no " + variable),
                        side.commands().stream()
                                .flatMap(words ->
                                        Stream.of(String.join(" ", words).split(" (?=--?[A-Za-z])", -1))))
                .flatMap(Function.identity())
                .filter(piece -> !piece.isEmpty());
    }
}
