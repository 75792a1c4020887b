package dev.paceproof.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        "server, evidence spec judge api engine campaign report",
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

    /** The judge gives the same result for the same evidence, on any host and at any time. */
    private static final ArchRule PURE = noClasses()
            .should()
            .dependOnClassesThat()
            .haveNameMatching(
                    "java\\.(nio\\.(file|channels)|net|security|util\\.(random|concurrent))\\..*|java\\.io\\.(File.*|RandomAccessFile|Console)"
                            + "|java\\.util\\.(Random|SplittableRandom|UUID|Date|Calendar)|java\\.time\\.(Clock|InstantSource)|java\\.lang\\.(System|Thread|Runtime|Process.*)"
                            + "|dev\\.paceproof\\.evidence\\..*\\.(RunFolder|Seals|Archives|TextFiles|RequestLog|BenchEvidence|Secrets)")
            .orShould()
            .accessTargetWhere(
                    DescribedPredicate.describe(
                            "reads a clock, a file, the host's settings or a random number",
                            access -> access.getTarget()
                                    .getFullName()
                                    .matches(
                                            "java\\.time\\..*\\.(now|systemDefault)\\(.*|.*Math\\.random\\(.*|.*\\.(shuffle|getDefault|parallel|parallelStream|getResource\\w*)\\(.*"
                                                    + "|.*RunHeader\\.(start|drawSeed|ownVersion)\\(.*|.*java\\.nio\\.file\\..*|.*TrialFiles\\.(?!launchPath).*")));

    @Test
    void theJudgeUsesNoFileClockOrRandomness() {
        PURE.check(CLASSES.that(JavaClass.Predicates.resideInAPackage("dev.paceproof.judge..")));
    }

    @ParameterizedTest
    @ValueSource(classes = {ReadsAClock.class, ReadsAFile.class, DrawsANumber.class})
    void theRuleAgainstThoseCatchesEach(Class<?> planted) {
        assertThat(PURE.evaluate(new ClassFileImporter().importClasses(planted)).hasViolation())
                .isTrue();
    }

    static final class ReadsAClock {
        Object read() {
            return Instant.now();
        }
    }

    static final class ReadsAFile {
        boolean read(Path file) {
            return Files.exists(file);
        }
    }

    static final class DrawsANumber {
        double draw() {
            return Math.random();
        }
    }

    @Test
    void onlyARuleSetLeadsToAGateOrAStoppingRule() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.paceproof.judge.gates", "dev.paceproof.judge.speed", "dev.paceproof.judge.rules")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "dev\\.paceproof\\.judge\\.(gates\\.((?!Judged)\\w+Gate|GatesOf\\w+)|speed\\.\\w+Stopping)")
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
