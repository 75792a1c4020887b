package dev.paceproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.text.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The README and the manual, against the commands and the files that they name. */
class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern SCRIPT = Pattern.compile("(?s)```sh\n(.*?)```");

    @TempDir
    Path folder;

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../docs"))) {
            return Stream.concat(
                    Stream.of(Path.of("../README.md")),
                    files.filter(file -> file.toString().endsWith(".md")))
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToItsPlace(Path page) throws IOException {
        assertThat(page).isNotEmptyFile();
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as("%s in %s", link.group(), page).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(line -> line.replaceFirst("#+ ", "")
                                        .toLowerCase(Locale.ROOT)
                                        .replaceAll("[^\\w -]", "")
                                        .replace(' ', '-')))
                        .as("%s in %s", link.group(), page)
                        .contains(link.group(2));
            }
        }
    }

    @Test
    void everyCommandLineIsOneThatItsCommandTakes() throws IOException {
        Context context =
                new Context(System.out, System.err, false, Map.of(), new Home(folder), InstantSource.system());
        List<String> lines = new ArrayList<>();
        for (Path page : pages().toList()) {
            SCRIPT.matcher(Files.readString(page))
                    .results()
                    .flatMap(script -> script.group(1).replace("\\\n", " ").lines())
                    .filter(line -> line.matches("(\\./)?paceproof .*"))
                    .forEach(lines::add);
        }
        assertThat(lines).hasSizeGreaterThan(50).allSatisfy(line -> {
            List<String> words = ShellWords.split(line.replaceFirst(" +[#>|&]( .*)?$", ""));
            assertThat(Paceproof.line(context, words.get(1))
                            .parseArgs(words.stream().skip(1).toArray(String[]::new))
                            .hasSubcommand())
                    .isTrue();
        });
    }
}
