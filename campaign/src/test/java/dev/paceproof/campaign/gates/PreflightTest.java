package dev.paceproof.campaign.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.campaign.Repo;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.patch.Reason;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreflightTest {
    private static final String EDIT = "sed -i s/v15/w15/ src/a.c; echo 'int n;' > src/new.c; ";
    private static final String STAGED = "; git add -A; git diff --cached ";

    @TempDir
    static Path folder;

    private static Repo repo;

    @BeforeAll
    static void create() throws Exception {
        repo = Repo.create(folder, "patches: {max_size: 20kB}");
    }

    private static Preflight judge(String script) throws Exception {
        return judge(repo.file(), script);
    }

    private static Preflight judge(Path campaign, String script) throws Exception {
        return Preflight.of(
                CampaignFile.read(campaign),
                Files.write(folder.resolve("p.patch"), repo.patch(script)),
                repo.home(),
                () -> Jail.require(repo.home(), true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git add -A; git diff --cached --no-prefix",
                "git add -A; git -c diff.mnemonicPrefix=true diff --cached -U0",
                "git add -A; git diff --cached -U10 | sed 's/^@@ -5,21 +5,21/@@ -3,21 +3,21/'",
                "git commit -qam one; git mv src/b.py src/c.py; git commit -qm two; git mv src/c.py src/b.py; git add -A; git commit -qm 'three\n\n--- not a file'; git format-patch -3 --cover-letter --stdout",
                "cp -R . ../new; git stash -qu; cd ..; diff -ruN --no-dereference -x .git repo new; rm -rf new",
                "cp -R . ../new; git stash -qu; diff -ruN --no-dereference -x .git \"$PWD\" \"${PWD%/*}/new\"; rm -rf ../new",
                "git add -A; printf '\\357\\273\\277'; git diff --cached | sed 's/$/\\r/'",
                "git add -A; git diff --cached | sed 's/$/\\r/' | iconv -t UTF-16",
                "git add -A; printf '\\n%s' \"$(git diff --cached)\"",
                "sed -i 's,^int v3 .*,\\n/* why\\n*/ &  // so,' src/a.c; sed -i 's/$/ # note/' src/b.py; git add -A; git diff --cached"
            })
    void everyWayOfMakingOneChangePassesWithOneFingerprint(String script) throws Exception {
        Preflight result = judge(EDIT + script);

        assertThat(result.accepted()).as(result.summary()).isTrue();
        assertThat(result.files()).contains("src/a.c", "src/new.c");
        assertThat(result.patchFingerprint())
                .isEqualTo(judge(EDIT + ":" + STAGED).patchFingerprint());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '¦',
            value = {
                "sed -i s/two/2/ src/dos.txt; git diff¦src/dos.txt",
                "sed -i s/two/2/ src/dos.txt; git diff | sed 's/\\r*$/\\r/'¦src/dos.txt",
                "printf end > src/open.txt; git diff¦src/open.txt",
                "echo new > src/caf*; git diff¦src/café x.c",
                "echo new > src/caf*; git -c core.quotePath=false diff --no-prefix¦src/café x.c",
                "echo x > src/only.c; git add -A; git diff --cached --no-prefix¦src/only.c",
                "git mv src/a.c src/z.c; git diff --cached --no-prefix¦src/a.c,src/z.c",
                "git rm -q src/a.c; git diff --cached¦src/a.c",
                "printf '%s\\n' '-- a/src/tests/t.txt' 'GIT binary patch' >> src/a.c; git diff¦src/a.c"
            })
    void awkwardFilesPass(String script, String files) throws Exception {
        Preflight result =
                judge(script.replace("echo new > src/caf*", "for f in src/caf*; do echo new > \"$f\"; done"));

        assertThat(result.accepted()).as(result.summary()).isTrue();
        assertThat(result.files()).containsExactly(files.split(",", -1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '¦',
            value = {
                "EMPTY_PATCH¦echo",
                "EMPTY_PATCH¦echo x >> src/a.c; git commit -qam one; git revert --no-edit HEAD >/dev/null; git format-patch -2 --stdout",
                "UNREADABLE_PATCH¦echo hello",
                "UNREADABLE_PATCH¦sed -i s/v15/w15/ src/a.c; git diff | head -8",
                "TOO_LARGE¦seq 1 9000 > src/big.txt" + STAGED,
                "APPLY_FAILED¦sed -i s/v15/w15/ src/a.c; git diff | sed s/v14/other/",
                "PATH_DENIED¦echo x >> src/tests/t.txt; git diff",
                "PATH_DENIED¦mkdir src/Tests; echo x > src/Tests/u.txt" + STAGED,
                "PATH_DENIED¦git mv src/tests/t.txt src/t.txt" + STAGED,
                "PATH_DENIED¦git mv src/a.c src/tests/a.c" + STAGED,
                "PATH_DENIED¦cp src/tests/t.txt src/t.txt" + STAGED + "-C -C",
                "PATH_DENIED¦echo x >> src/tests/t.txt; git diff | sed '1s,.*,diff --git a/src/a.c b/src/a.c,'",
                "PATH_DENIED¦echo x >> src/a.c; git diff; git checkout -q .; echo x >> src/tests/t.txt; git diff | tail -n +3",
                "PATH_NOT_ALLOWED¦echo x >> README; git diff",
                "SYMLINK¦ln -s ../README src/l" + STAGED,
                "SYMLINK¦ln -sf b.py src/link; git diff | grep -v ^index",
                "SUBMODULE¦git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),src/sub; git diff --cached",
                "BINARY¦printf 'c\\0' > src/blob.bin; git diff --binary",
                "BINARY¦printf 'c\\0' > src/blob.bin; git diff",
                "BINARY¦(seq 1 2000; printf '\\0') > src/late.txt" + STAGED,
                "MODE_CHANGE¦chmod +x src/a.c; git diff",
                "UNSAFE_PATH¦echo x > src/n" + STAGED + "| sed 's,src/n,src/../../n,g'",
                "UNSAFE_PATH¦echo x > src/n" + STAGED + "| sed 's,src/n,.git/hooks/n,g'",
                "UNSAFE_PATH¦echo x > src/n" + STAGED + "| sed 's,src/n,src/link/n,g'"
            })
    void aPlantedFaultIsRejectedWithItsCode(Reason reason, String script) throws Exception {
        Preflight result = judge(script);

        assertThat(result.reason()).as(result.summary()).isEqualTo(reason);
        assertThat(result.accepted()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"grep v3 src/a.c", "test \"$(grep v3 {before}/src/a.c)\" = \"$(grep v3 {after}/src/a.c)\""})
    void theSurfaceCommandCatchesAChangedApiAlone(String command) throws Exception {
        Path campaign = Files.writeString(
                folder.resolve("surface.yaml"), Files.readString(repo.file()) + "\nsurface: '" + command + "'");

        assertThat(judge(campaign, "sed -i s/v15/w15/ src/a.c; git diff").accepted())
                .isTrue();
        assertThat(judge(campaign, "sed -i s/v3/w3/ src/a.c; git diff").reason())
                .isEqualTo(Reason.SURFACE_CHANGED);
    }

    @Test
    void aMangledPatchIsNeverAFaultOfOurs() throws Exception {
        byte[] whole = repo.patch(EDIT + "git mv src/b.py src/c.py" + STAGED);
        Random random = new Random(1);
        for (int i = 0; i < 40; i++) {
            byte[] mangled = Arrays.copyOf(whole, 1 + random.nextInt(whole.length));
            mangled[random.nextInt(mangled.length)] = (byte) random.nextInt();
            Preflight result = Preflight.of(
                    CampaignFile.read(repo.file()),
                    Files.write(folder.resolve("p.patch"), mangled),
                    repo.home(),
                    () -> Jail.none(repo.home()));

            assertThat(result.accepted()).isEqualTo(result.reason() == null);
        }
    }
}
