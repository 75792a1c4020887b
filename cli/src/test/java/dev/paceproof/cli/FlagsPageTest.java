package dev.paceproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds {@code docs/flags.md} to the commands' own declarations. With {@code -Drewrite}, it writes that page. */
class FlagsPageTest {
    private static final Path PAGE = Path.of("../docs/flags.md");

    @TempDir
    Path folder;

    private static String words(String[] lines) {
        return String.join(" ", lines)
                .replace("%n", " ")
                .replace("%%", "%")
                .replace("|", "\\|")
                .replace("<", "&lt;")
                .strip();
    }

    private static String row(CommandLine.Model.ArgSpec argument) {
        String name = argument instanceof CommandLine.Model.OptionSpec option
                ? option.longestName() + (option.arity().max() == 0 ? "" : " " + option.paramLabel())
                : argument.paramLabel();
        return "| `" + name.replace("|", "\\|") + "` | " + words(argument.description()) + " |\n";
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(FlagsPageTest::withSubcommands));
    }

    /** A flag that several commands declare alike is listed once, under all their names. */
    private String page() {
        Context context =
                new Context(System.out, System.err, false, Map.of(), new Home(folder), InstantSource.system());
        Map<String, List<String>> commandsByRow = new LinkedHashMap<>();
        Map<String, String> descriptions = new LinkedHashMap<>();
        withSubcommands(Paceproof.line(context, null))
                .skip(1)
                .map(CommandLine::getCommandSpec)
                .forEach(command -> {
                    String name = command.qualifiedName().replaceFirst("^paceproof ", "");
                    descriptions.put(name, words(command.usageMessage().description()));
                    Stream.concat(
                                    command.positionalParameters().stream(),
                                    command.options().stream()
                                            .filter(option -> !option.usageHelp() && !option.hidden()))
                            .forEach(argument -> commandsByRow
                                    .computeIfAbsent(row(argument), _ -> new ArrayList<>())
                                    .add(name));
                });
        String head = "| argument | what it does |\n|---|---|\n";
        Map<List<String>, StringBuilder> shared = new LinkedHashMap<>();
        commandsByRow.forEach((row, commands) -> {
            if (commands.size() > 2) {
                shared.computeIfAbsent(commands, _ -> new StringBuilder(head)).append(row);
            }
        });
        StringBuilder text = new StringBuilder(
                "# Commands and flags\n\nThis page is generated from the commands' declarations, as `paceproof COMMAND --help` is. To write it again, run `./paceproof-test --quick -pl cli -am -Dtest=FlagsPageTest -Drewrite`.\n\nEach command also takes the [shared flags](#shared-flags) that name it.\n");
        descriptions.forEach((name, description) -> {
            String rows = commandsByRow.entrySet().stream()
                    .filter(row -> row.getValue().size() <= 2 && row.getValue().contains(name))
                    .map(Map.Entry::getKey)
                    .collect(Collectors.joining());
            text.append("\n## ")
                    .append(name)
                    .append("\n\n")
                    .append(description)
                    .append('\n')
                    .append(rows.isEmpty() ? "" : "\n" + head + rows);
        });
        text.append("\n## Shared flags\n");
        shared.forEach((commands, table) -> text.append("\nFor `")
                .append(String.join("`, `", commands))
                .append("`:\n\n")
                .append(table));
        return text.toString();
    }

    @Test
    void thePageIsWhatTheCommandsDeclare() throws IOException {
        if (System.getProperty("rewrite") != null) {
            Files.writeString(PAGE, page());
        }
        assertThat(Files.readString(PAGE))
                .as("docs/flags.md is out of date; its first lines say how to write it")
                .isEqualTo(page());
    }
}
