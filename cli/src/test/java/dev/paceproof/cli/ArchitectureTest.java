package dev.paceproof.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.paceproof");

    /** Each module, and the modules that it may use. */
    @ParameterizedTest
    @CsvSource({
        "evidence, ''",
        "spec, evidence",
        "judge, evidence",
        "dialects, evidence",
        "load, evidence judge dialects",
        "engine, evidence spec dialects",
        "checks, evidence spec judge dialects load engine",
        "trial, evidence spec judge dialects load engine checks",
        "report, evidence judge",
        "api, evidence judge",
        "campaign, evidence spec judge api engine trial",
        "fleet, evidence spec judge api engine trial campaign",
        "server, evidence spec judge api campaign report",
        "simulator, ''"
    })
    void aModuleUsesOnly(String module, String allowed) {
        String names = (module + " " + allowed).strip().replace(' ', '|');
        noClasses()
                .that()
                .resideInAPackage("dev.paceproof." + module + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.paceproof\\.(?!(" + names + ")\\.).*")
                .allowEmptyShould(true)
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.paceproof.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void evidenceSpecAndJudgeOpenNoSocketAndStartNoProcess() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.paceproof.evidence..", "dev.paceproof.spec..", "dev.paceproof.judge..")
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
