package dev.paceproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.text.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class HelpTest {
    @TempDir
    Path folder;

    private CommandLine everyCommand() {
        return commands(null);
    }

    private CommandLine commands(@Nullable String wanted) {
        return Paceproof.line(
                new Context(System.out, System.err, false, Map.of(), new Home(folder), InstantSource.system()), wanted);
    }

    private static Stream<CommandLine> within(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::within));
    }

    /** The call that a line of shell makes, up to a pipe or a comment. */
    private void parses(String line) {
        List<String> words = ShellWords.split(line.replaceFirst(" +[|#>&].*|\\)$", ""));
        assertThat(commands(words.size() > 1 ? words.get(1) : null)
                        .parseArgs(words.subList(1, words.size()).toArray(String[]::new))
                        .unmatched())
                .as(line)
                .isEmpty();
    }

    private static List<String> calls(String text, String before) {
        return Pattern.compile("(?m)" + before + "(paceproof .*)")
                .matcher(text.replaceAll(" *\\\\\n *", " "))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Test
    void everyCommandsHelpHasAnExampleThatParses() {
        assertThat(within(everyCommand())).hasSizeGreaterThan(30).allSatisfy(command -> {
            String help = command.getUsageMessage(CommandLine.Help.Ansi.OFF);
            assertThat(help).contains("Example");
            assertThat(calls(help.substring(help.lastIndexOf("Example")), ""))
                    .isNotEmpty()
                    .allSatisfy(this::parses);
        });
    }

    @Test
    void everyReleasedFlagIsStillThere() throws IOException {
        Map<String, List<String>> flags = within(everyCommand())
                .map(CommandLine::getCommandSpec)
                .collect(Collectors.toMap(
                        command -> command.qualifiedName(),
                        command -> command.options().stream()
                                .flatMap(option -> Stream.of(option.names())
                                        .map(name -> option.arity().max() == 0 ? name : name + "=" + option.arity()))
                                .toList()));
        assertThat(Files.readAllLines(Path.of("src/test/resources/released-flags.txt")))
                .filteredOn(line -> !line.startsWith("#"))
                .hasSizeGreaterThan(30)
                .allSatisfy(line -> {
                    String[] commandAndFlags = line.split(": ", 2);
                    assertThat(flags.get(commandAndFlags[0]))
                            .as(commandAndFlags[0])
                            .contains(commandAndFlags[1].split(" ", -1));
                });
    }

    @Test
    void everyCallInTheDocsParses() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            assertThat(Stream.concat(Stream.of(Path.of("../README.md")), docs)
                            .flatMap(page -> calls(SystemText.ofFile(page.toString()), "^(?:\\./)?").stream()))
                    .hasSizeGreaterThan(30)
                    .allSatisfy(this::parses);
        }
    }
}
