package dev.paceproof.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.paceproof");

    @ParameterizedTest
    @CsvSource({
        "core, load engine checks trial report campaign server fleet cli simulator",
        "load, engine checks trial report campaign server fleet cli simulator",
        "engine, load checks trial report campaign server fleet cli simulator",
        "checks, trial report campaign server fleet cli simulator",
        "trial, report campaign server fleet cli simulator",
        "report, load engine checks trial campaign server fleet cli simulator",
        "campaign, report server fleet cli simulator",
        "fleet, load checks report server cli simulator",
        "server, load engine checks trial fleet cli simulator",
        "simulator, core load engine checks trial report campaign server fleet cli"
    })
    void aModuleKeepsClearOf(String module, String others) {
        noClasses()
                .that()
                .resideInAPackage("dev.paceproof." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(Stream.of(others.split(" ", -1))
                        .map(other -> "dev.paceproof." + other + "..")
                        .toArray(String[]::new))
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.paceproof.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void coreOpensNoSocketAndStartsNoProcess() {
        noClasses()
                .that()
                .resideInAPackage("dev.paceproof.core..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(net\\.http\\..*|.*Socket.*|lang\\.(Process.*|Runtime))")
                .check(CLASSES);
    }

    @Test
    void packagesAreNullMarkedAndNamedForTheirSubject() {
        assertThat(CLASSES.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .allSatisfy(each -> {
                    assertThat(each.isAnnotatedWith(NullMarked.class))
                            .as(each.getName())
                            .isTrue();
                    assertThat(each.getRelativeName()).isNotIn("util", "model", "impl");
                });
    }
}
