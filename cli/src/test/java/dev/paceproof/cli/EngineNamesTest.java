package dev.paceproof.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.evidence.requests.Capabilities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Adding an engine touches its own package and the list, only while nothing else knows one engine from another. */
class EngineNamesTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.paceproof");

    /** Old evidence, the demo's engines, the simulator, planted trials, and the command that stands in for {@code vllm bench serve}. */
    private static final Pattern MAY_NAME = Pattern.compile(
            "/dev/paceproof/(dialects/|simulator/|testing/|(engine|cli)/demo/|evidence/requests/FirstReleaseTraits|engine/doctor/Doctor|cli/CommandList|cli/bench/Vllm)");

    @Test
    void onlyTheListKnowsADialectsClass() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.paceproof.dialects..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.paceproof\\.dialects\\.(?!spi\\.)[a-z]+\\..*")
                .check(CLASSES);
    }

    @Test
    void aRecordedNameIsOnlyLookedUpOrShown() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(Dialects|Differences|TrialParts)")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it is the dialect's name",
                        access -> access.getTargetOwner().isEquivalentTo(Capabilities.class)
                                && !access.getOriginOwner().isEquivalentTo(Capabilities.class)
                                && access.getName().equals("dialect")))
                .check(CLASSES);
    }

    @Test
    void noOtherSourceSpellsAnEnginesNameCounterOrVariable() throws IOException {
        List<String> literals = Dialects.ALL.stream()
                .flatMap(dialect -> Stream.of(
                        List.of(dialect.name(), dialect.traits().displayName()),
                        dialect.traits().counters().values(),
                        dialect.compileCacheFolders().keySet()))
                .flatMap(Collection::stream)
                .map(word -> '"' + word + '"')
                .toList();
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            for (Path main : modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(main)) {
                    files.filter(Files::isRegularFile)
                            .filter(file -> !MAY_NAME.matcher(file.toString()).find())
                            .forEach(sources::add);
                }
            }
        }

        assertThat(sources).anyMatch(file -> file.endsWith("SwitchGate.java"));
        for (Path file : sources) {
            assertThat(literals.stream().filter(Files.readString(file)::contains))
                    .as(file.toString())
                    .isEmpty();
        }
    }
}
